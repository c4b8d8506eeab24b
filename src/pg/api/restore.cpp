// What lets a restore write to the extension's own tables. A data-only dump is loaded
// after the migrations have made rows with the same keys, and the dump's rows must win.
#include "pg/api/calls.h"
#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/store/table/triggers.h"
#include "pg/strategies/pool_table.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

std::string_view text_in_column(const TriggerData& event, int position) {
  require_own_column(event.tg_relation, position, TEXTOID);
  bool is_null = false;
  const Datum value =
      heap_getattr(event.tg_trigtuple, position + 1, event.tg_relation->rd_att, &is_null);
  return is_null ? "" : view_of(value);
}

// A sequence keeps its name when its table is renamed, so the migrations may have given it another
// name than the dump has. The dump's settings and key then go to the space that is there.
HeapTuple replace_settings(const TriggerData& event) {
  const std::string_view name = text_in_column(event, 0);
  const auto present_row = find_settings(name);
  delete_settings(name);

  int column = 2;
  require_own_column(event.tg_relation, column - 1, REGCLASSOID);
  TupleDesc columns = event.tg_relation->rd_att;
  bool is_null = false;
  const Oid loaded = DatumGetObjectId(heap_getattr(event.tg_trigtuple, column, columns, &is_null));
  if (OidIsValid(loaded) || !present_row || !mirror_on(present_row->sequence()))
    return event.tg_trigtuple;
  Datum sequence = (*present_row)["sequence"];
  return heap_modify_tuple_by_cols(event.tg_trigtuple, columns, 1, &column, &sequence, &is_null);
}

void remove_pooled_code(std::string_view space, std::string_view code) {
  with_pool(space, [&](Pool& pool) { pool.remove(code); });
}

bool is_loaded_without_triggers(const char* table_name) {
  const auto is_off = [](const Trigger& trigger) {
    return trigger.tgenabled == TRIGGER_DISABLED ||
           (trigger.tgenabled == TRIGGER_FIRES_ON_ORIGIN &&
            SessionReplicationRole == SESSION_REPLICATION_ROLE_REPLICA);
  };
  Relation table = open_own_table(table_name, AccessShareLock);
  // Only a load holds RowExclusiveLock. VALIDATE CONSTRAINT also runs the check, but must remove
  // nothing.
  const bool is_such_a_load =
      std::ranges::any_of(triggers_of(table), is_off) &&
      CheckRelationLockedByMe(table, RowExclusiveLock, false) &&
      pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_INSERT) == ACLCHECK_OK;
  table_close(table, AccessShareLock);
  return is_such_a_load;
}

}  // namespace

// Reads a sequence's name as regclass does, but gives 0 if the dump has left that sequence out. A
// number stood for a sequence that was gone, and means nothing in this database.
SQL_FUNCTION(counter_in) {
  const std::string_view name = PG_GETARG_CSTRING(0);
  if (name == "-" || is_number(name)) PG_RETURN_OID(InvalidOid);
  const RangeVar* parts =
      makeRangeVarFromNameList(textToQualifiedNameList(cstring_to_text(name.data())));
  PG_RETURN_OID(RangeVarGetRelid(parts, NoLock, true));
}

// Tells every backend of settings that were written by plain SQL.
SQL_FUNCTION(settings_changed) {
  CacheInvalidateRelcache(event_of(fcinfo).tg_relation);
  return 0;
}

SQL_FUNCTION(replace_row) {
  const TriggerData& event = new_row_event_of(fcinfo);
  const Oid table = RelationGetRelid(event.tg_relation);
  if (!TRIGGER_FIRED_BY_INSERT(event.tg_event)) report_misuse_of_trigger();
  if (table == settings_table()) return PointerGetDatum(replace_settings(event));
  if (table != own_relation("_pool")) report_misuse_of_trigger();
  remove_pooled_code(text_in_column(event, 0), text_in_column(event, 1));
  return PointerGetDatum(event.tg_trigtuple);
}

// pg_dump --disable-triggers turns replace_row off. Only check constraints then still run for each
// row, so one calls this function to do the trigger's work. The code is NULL unless the row is the
// pool's.
SQL_FUNCTION(make_room) {
  const bool is_for_pool = !PG_ARGISNULL(1);
  if (!PG_ARGISNULL(0) && is_loaded_without_triggers(is_for_pool ? "_pool" : "_settings")) {
    // An UPDATE runs the check too, which then deletes the row that is being updated. Deleting it
    // in a new command makes the UPDATE fail, instead of silently losing the row.
    CommandCounterIncrement();
    const std::string_view space = view_of(PG_GETARG_DATUM(0));
    if (is_for_pool) {
      remove_pooled_code(space, view_of(PG_GETARG_DATUM(1)));
    } else {
      delete_settings(space);
    }
  }
  PG_RETURN_BOOL(true);
}

}  // namespace shortcode
