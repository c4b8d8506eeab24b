// The views shortcode.status, shortcode.problems and shortcode.history.
#include "pg/api/calls.h"
#include "pg/space/problems.h"
#include "pg/store/history/shared_rows.h"
#include "pg/store/table/triggers.h"
#include "pg/strategies/tickets.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

NullableDatum bigint_or_null(std::optional<int64_t> number) {
  return number ? present(Int64GetDatum(*number)) : kNull;
}

std::array<NullableDatum, 7> status_of(const Space& space) {
  const Config& config = space.config;
  const NullableDatum name = config.settings.nullable("name");
  const NullableDatum strategy = config.settings.nullable("strategy");
  if (!can_peek_ticket(config)) return {name, strategy, kNull, kNull, kNull, kNull, kNull};
  const Progress progress = space.strategy().progress(space.generator);
  const double fill =
      static_cast<double>(progress.issued.value_or(0)) / config.growth.count_codes(progress.length);
  return {name,
          strategy,
          present(Int32GetDatum(progress.length)),
          bigint_or_null(progress.issued),
          progress.issued ? present(Float8GetDatum(std::min(fill, 1.0))) : kNull,
          bigint_or_null(progress.until_growth),
          present(Int64GetDatum(progress.codes_in_pool))};
}

// Whoever has closed shortcode.status means to close this view too.
void require_right_to_status() {
  if (pg_class_aclcheck(own_relation("status"), GetUserId(), ACL_SELECT) != ACLCHECK_OK)
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_VIEW, "status");
}

std::span<const char*> list_shown_names() {
  List* list = NIL;
  for_each_claimed_name([&](std::string_view name, CodeColumn column) {
    if (is_shown_to(Audience::monitors, column))
      list = lappend(list, const_cast<char*>(copy_of(name).data()));
  });
  const auto names = allocate<const char*>(list_length(list));
  std::ranges::copy(elements_of<char>(list), names.begin());
  std::ranges::sort(names, {}, [](std::string_view name) { return name; });
  const auto is_same = [](std::string_view a, std::string_view b) { return a == b; };
  return {names.begin(), std::unique(names.begin(), names.end(), is_same)};
}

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

// This locks none of the users' tables, and keeps no lock.
void add_status(const ResultRows& rows, const StoredSpace& stored) {
  const Oid sequence = stored.settings.sequence();
  // Reading the counter needs RowExclusiveLock. It is taken at once, because upgrading a weaker
  // lock could deadlock.
  LockRelationOid(sequence, RowExclusiveLock);
  if (find_code_column(sequence)) {  // unless it was dropped during the wait
    with_scratch_memory(
        [&] { rows.add(status_of(make<Space>(stored.settings, stored.code_column))); });
  }
  UnlockRelationOid(sequence, RowExclusiveLock);
}

SQL_FUNCTION(space_names) {
  const ResultRows rows(fcinfo);
  for_each_readable_space(
      [&](const StoredSpace& stored) { rows.add(std::array{stored.settings.nullable("name")}); },
      Audience::monitors);
  PG_RETURN_VOID();
}

SQL_FUNCTION(status_of) {
  const ResultRows rows(fcinfo);
  if (const auto stored = find_readable_space(view_of(PG_GETARG_DATUM(0)), Audience::monitors))
    add_status(rows, *stored);
  PG_RETURN_VOID();
}

SQL_FUNCTION(space_problems) {
  require_right_to_status();
  require_not_a_worker();
  const ResultRows rows(fcinfo);
  const auto add = [&](std::string_view name, const Problem& problem) {
    rows.add(std::array{present(text_of(name)),
                        present(text_of(problem.is_error ? "error" : "warning")),
                        present(text_of(problem.name)), present(text_of(problem.message)),
                        problem.fix != nullptr ? present(text_of(problem.fix)) : kNull});
  };
  for (const char* name : list_shown_names()) {
    CHECK_FOR_INTERRUPTS();
    with_scratch_memory(
        [&] { find_problems(name, [&](const Problem& problem) { add(name, problem); }); });
  }
  find_missing_spaces(add);
  PG_RETURN_VOID();
}

SQL_FUNCTION(history_tag) {
  PG_RETURN_INT64(history_tag(view_of(PG_GETARG_DATUM(0)), view_of(PG_GETARG_DATUM(1)),
                              view_of(PG_GETARG_DATUM(2))));
}

// The table is read with no query, so that nothing which the database's owner has put on it runs as
// the caller.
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
