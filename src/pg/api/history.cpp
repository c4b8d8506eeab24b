// The view shortcode.history. It reads its table with no query, so that nothing which the
// database's owner has put on that table runs as the caller.
#include "pg/space/stored.h"
#include "pg/store/history/shared_rows.h"
#include "pg/store/table/triggers.h"
#include "pg/support/own_objects.h"
#include "pg/support/result_rows.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

bool owns_space(std::string_view name) {
  const auto stored = find_space_quietly(name);
  return stored && object_ownercheck(RelationRelationId, stored->code_column.table, GetUserId());
}

NullableDatum text_or_null(std::string_view text, bool is_null) {
  return is_null ? kNull : present(text_of(text));
}

// Finding a space takes far longer than deleting an entry, so a statement does it once for each.
bool may_free_codes_of(FunctionCallInfo fcinfo, std::string_view name) {
  void*& last_name = fcinfo->flinfo->fn_extra;
  if (last_name != nullptr && name == static_cast<char*>(last_name)) return true;
  if (!owns_space(name)) return false;
  last_name = const_cast<char*>(copy_of(name, fcinfo->flinfo->fn_mcxt).data());
  return true;
}

}  // namespace

SQL_FUNCTION(history_tag) {
  PG_RETURN_INT64(history_tag(view_of(PG_GETARG_DATUM(0)), view_of(PG_GETARG_DATUM(1)),
                              view_of(PG_GETARG_DATUM(2))));
}

SQL_FUNCTION(history_of) {
  const std::string_view name = view_of(PG_GETARG_DATUM(0));
  const ResultRows result(fcinfo);
  if (!owns_space(name)) PG_RETURN_VOID();
  with_shared_rows(name, AccessShareLock, [&](const SharedRows& rows) {
    rows.scan(SharedRows::By::folded, {}, GetActiveSnapshot(), [&](const SharedRow& row) {
      result.add_from([&] {
        const bool has_scope = row.scope != kNoScope;
        return std::array{text_or_null(row.scope.substr(has_scope ? 1 : 0), !has_scope),
                          present(text_of(row.code)),
                          text_or_null(row.moved_to, row.moved_to.empty()),
                          present(TimestampTzGetDatum(row.retired_at))};
      });
      return false;
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(free_code) {
  const TriggerData& event = event_of(fcinfo);
  TupleDesc columns = event.tg_relation->rd_att;
  if (!TRIGGER_FIRED_INSTEAD(event.tg_event) || !TRIGGER_FIRED_BY_DELETE(event.tg_event) ||
      RelationGetRelid(event.tg_relation) != own_relation("history")) {
    report_misuse_of_trigger();
  }
  const auto text_in = [&](int column) -> std::optional<std::string_view> {
    bool is_null = false;
    const Datum value = heap_getattr(event.tg_trigtuple, column, columns, &is_null);
    return is_null ? std::nullopt : std::optional(view_of(value));
  };
  const std::string_view name = text_in(1).value_or("");
  const std::string_view scope =
      text_in(2) ? psprintf("%c%s", kScopeMark, copy_of(*text_in(2)).data()) : kNoScope;
  const std::string_view code = text_in(3).value_or("");
  const auto is_entry = [&](const SharedRow& row) { return row.code == code; };
  const bool is_freed = may_free_codes_of(fcinfo, name) &&
                        with_shared_rows(name, RowExclusiveLock, [&](const SharedRows& rows) {
                          // How capitals beyond ASCII were folded depends on the table, so those
                          // need a wider search.
                          using By = SharedRows::By;
                          return rows.take(By::folded, {scope, in_lower_case(code)}, is_entry) ||
                                 rows.take(By::folded, {scope}, is_entry);
                        });
  return PointerGetDatum(is_freed ? event.tg_trigtuple : nullptr);
}

}  // namespace shortcode
