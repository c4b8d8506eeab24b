// Calls that only read: finding what a visitor means, and asking what an insert would say.
#include "pg/api/calls.h"
#include "pg/issue/issue.h"
#include "pg/issue/triggers.h"
#include "pg/space/fitness.h"
#include "pg/space/resolve.h"
#include "pg/store/read/probe.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

Space& space_argument(FunctionCallInfo fcinfo) {
  return open_space(view_of(PG_GETARG_DATUM(1)), Access::read);
}

NullableDatum scope_argument(FunctionCallInfo fcinfo) {
  return PG_NARGS() > 2 ? fcinfo->args[2] : kNull;
}

// Raises an error if the text is too long for a varchar column, or fails a domain's checks.
void check_fits(const Column& column, std::string_view text) {
  call_type_input(column.field.type, column.field.modifier, text);
}

// A row that row security hides counts as taken, because an insert would reveal it too. With scopes
// it does not count, because the caller could then probe another tenant's codes.
bool is_alias_taken(Space& space, const Key& key) {
  const Table& table = space.table();
  if (const auto found = find_exactly(space, key, false); found && found->status != Status::hidden)
    return found->status != Status::retired || !may_come_back(space, key);
  return table.has_row_security && !table.scope &&
         caller_may(table.id, table.code.number, ACL_INSERT) && is_taken(space.store.reader, key);
}

Datum problem_with(FunctionCallInfo fcinfo, FunctionRef<void()> check) {
  const ErrorData* error = catch_error(is_fault_of_input, check);
  if (error == nullptr) PG_RETURN_NULL();
  return result_row(
      fcinfo, std::array{text_of(unpack_sql_state(error->sqlerrcode)), text_of(error->message)});
}

const char* name_of_status(Status status) {
  constexpr std::array kNames = {"disabled", "expired", "not_started", "live", "retired"};
  return kNames[static_cast<size_t>(status)];
}

Datum answer(FunctionCallInfo fcinfo, const char* status, NullableDatum code, NullableDatum url) {
  return result_row(fcinfo, std::array{present(text_of(status)), code, url});
}

}  // namespace

SQL_FUNCTION(resolve_link) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  Space& space = space_argument(fcinfo);
  require_url_column(space);
  require_liveness_columns(space.table());
  const auto found = resolve(space, view_of(PG_GETARG_DATUM(0)), scope_argument(fcinfo), true);
  if (!found || !found->has_url || found->status != Status::live) PG_RETURN_NULL();
  return text_of(found->link.url);
}

SQL_FUNCTION(find_code) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  const auto found =
      resolve(space_argument(fcinfo), view_of(PG_GETARG_DATUM(0)), scope_argument(fcinfo), false);
  if (!found || found->status != Status::live) PG_RETURN_NULL();
  return text_of(found->link.code);
}

SQL_FUNCTION(lookup) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  Space& space = space_argument(fcinfo);
  if (space.has_urls()) require_url_column(space);
  require_liveness_columns(space.table());
  const std::string_view typed = view_of(PG_GETARG_DATUM(0));
  const auto found = resolve(space, typed, scope_argument(fcinfo), true);
  if (!found || found->status == Status::hidden)
    return answer(fcinfo, is_mistyped(space, typed) ? "mistyped" : "unknown", kNull, kNull);
  const bool gives_url = found->status == Status::live && found->has_url;
  return answer(fcinfo, name_of_status(found->status), present(text_of(found->link.code)),
                gives_url ? present(text_of(found->link.url)) : kNull);
}

SQL_FUNCTION(parse_code) {
  CodeBuffer buffer;
  const auto code = space_argument(fcinfo).config.format.read(view_of(PG_GETARG_DATUM(0)),
                                                              database_encoding(), buffer);
  if (!code) PG_RETURN_NULL();
  return text_of(*code);
}

SQL_FUNCTION(url_problem) {
  if (PG_ARGISNULL(1)) PG_RETURN_NULL();
  const Space& space = space_argument(fcinfo);
  require_url_column(space);
  return problem_with(fcinfo, [&] {
    const std::string_view typed = required_text(fcinfo, 0, "url");
    check_fits(space.table().url, check_url(typed, space.config.schemes));
  });
}

SQL_FUNCTION(alias_problem) {
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  Space& space = space_argument(fcinfo);
  const Table& table = space.table();
  const std::string_view alias = view_of(PG_GETARG_DATUM(0));
  const NullableDatum scope = scope_argument(fcinfo);

  // A missing or unexpected scope is the caller's mistake, so it is raised here and not reported as
  // a problem of the alias.
  if (scope.isnull || !table.scope) row_in_scope(table, scope);
  return problem_with(fcinfo, [&] {
    check_alias(space, alias);
    check_fits(table.code, alias);
    if (!scope.isnull) check_fits(table.scope, view_of(scope.value));
    const Key key{.code = alias, .row = &row_in_scope(table, scope)};
    if (!is_alias_taken(space, key)) return;
    ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
            errmsg("%s", is_in_history(space.store.reader, key)
                             ? describe_former_code(alias)
                             : psprintf("alias \"%s\" is taken", excerpt(alias))));
  });
}

}  // namespace shortcode
