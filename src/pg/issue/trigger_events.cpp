#include "pg/issue/trigger_events.h"

#include "pg/space/fitness.h"
#include "pg/space/own_triggers.h"
#include "pg/space/stored.h"
#include "pg/store/table/triggers.h"
#include "pg/support/own_objects.h"

namespace shortcode {

namespace {

// The changed table, and then those above it. A partition that is being detached still has its
// parent's triggers and may still be given rows, but get_partition_ancestors would leave it out.
List* lineage_of(const TriggerData& event) {
  List* tables = lappend_oid(NIL, RelationGetRelid(event.tg_relation));
  while (get_rel_relispartition(llast_oid(tables)))
    tables = lappend_oid(tables, get_partition_parent(llast_oid(tables), true));
  return tables;
}

bool is_event_of(Oid table, const TriggerData& event) {
  return list_member_oid(lineage_of(event), table) ||
         table_of_shard(RelationGetRelid(event.tg_relation)) == table;
}

[[noreturn]] void report_stray(const TriggerData& event, bool has_space) {
  const Trigger& trigger = *event.tg_trigger;
  const Oid changed = RelationGetRelid(event.tg_relation);
  const Oid table = trigger.tgisclone ? llast_oid(lineage_of(event)) : changed;
  ereport(ERROR,
          errcode(has_space ? ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE : ERRCODE_UNDEFINED_OBJECT),
          errmsg("trigger \"%s\" guards space \"%s\", which %s", trigger.tgname,
                 excerpt(trigger.tgargs[0]), has_space ? "is on another table" : "does not exist"),
          errhint("%s", advice_on({table, trigger.tgname, trigger.tgargs[0]})));
}

}  // namespace

bool is_on_table_of_its_space(const TriggerData& event) {
  const char* name = event.tg_trigger->tgargs[0];
  const Space* cached = find_cached(name);
  if (cached != nullptr && cached->table().has_part(RelationGetRelid(event.tg_relation)))
    return true;
  const auto stored = try_find_space(name);
  return stored && is_event_of(stored->code_column.table, event);
}

Space& open_space_of_trigger(const TriggerData& event, Access access) {
  const char* name = event.tg_trigger->tgargs[0];
  if (find_cached(name) == nullptr && !try_find_space(name)) report_stray(event, false);
  // Anyone may attach our trigger function to a table of their own, and name any space.
  Space& space = open_space_if(name, access, [&](const Space& opened) {
    const Table& table = opened.table();
    const Oid changed = RelationGetRelid(event.tg_relation);
    if (!table.has_part(changed) && !table.has_part(table_of_shard(changed)) &&
        !is_event_of(table.id, event))
      report_stray(event, true);
  });
  // Citus takes a guarded table over if the table gets a foreign key to a reference table. The
  // guard cannot work there, so the write is refused.
  if (space.table().citus.is_managed) require_possible(EarlyCodes::guard, space);
  return space;
}

bool is_row_of_a_dump(const TriggerData& event) {
  return TRIGGER_FIRED_BY_INSERT(event.tg_event) &&
         is_loading_a_dump(RelationGetRelid(event.tg_relation));
}

// pg_restore --jobs may create a partitioned table's triggers before it loads a partition. It
// always creates the partition's indexes after its rows. The built-in table has its triggers from
// the start of a restore.
bool is_being_restored(const TriggerData& event) {
  Relation table = event.tg_relation;
  if (!is_row_of_a_dump(event)) return false;
  return RelationGetRelid(table) == built_in_table() ||
         (table->rd_rel->relispartition && table->rd_rel->relkind == RELKIND_RELATION &&
          RelationGetIndexList(table) == NIL);
}

AttrNumber number_in_event(const TriggerData& event, const Column& column) {
  return event.tg_relation->rd_rel->relispartition
             ? column.number_in(RelationGetRelid(event.tg_relation))
             : column.number;
}

NullableDatum value_in_event(const TriggerData& event, HeapTuple row, const Column& column) {
  if (!column) return kNull;
  NullableDatum datum = kNull;
  datum.value =
      heap_getattr(row, number_in_event(event, column), event.tg_relation->rd_att, &datum.isnull);
  return datum;
}

}  // namespace shortcode
