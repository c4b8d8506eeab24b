#include "pg/issue/trigger_events.h"

#include "pg/space/fitness.h"
#include "pg/space/own_triggers.h"
#include "pg/space/stored.h"

namespace shortcode {

Space& open_space_of_trigger(const TriggerData& event, Access access) {
  const Trigger& trigger = *event.tg_trigger;
  const Oid guarded = RelationGetRelid(event.tg_relation);
  const auto advice = [&] {
    const Oid table = trigger.tgisclone ? llast_oid(get_partition_ancestors(guarded)) : guarded;
    return advice_on({table, trigger.tgname, trigger.tgargs[0]});
  };
  // Anyone may attach our trigger function to a table of their own, and name any space.
  const auto require_same_table = [&](const Space& opened) {
    const Table& table = opened.table();
    if (table.has_part(guarded) || table.has_part(table_of_shard(guarded))) return;
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("trigger \"%s\" guards space \"%s\", which is on another table", trigger.tgname,
                   table.space),
            errhint("%s", advice()));
  };
  const char* name = trigger.tgargs[0];
  if (!is_cached(name) && !try_find_space(name)) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("trigger \"%s\" guards space \"%s\", which does not exist", trigger.tgname,
                   excerpt(name)),
            errhint("%s", advice()));
  }
  Space& space = open_space_if(name, access, require_same_table);
  // Citus takes a guarded table over if the table gets a foreign key to a reference table. The
  // guard cannot work there, so the write is refused.
  if (space.table().citus.is_managed) require_possible(EarlyCodes::guard, space);
  return space;
}

// Every dump turns check_function_bodies off. We trust that sign only from the table's owner, who
// could disable our triggers anyway.
bool is_loading_a_dump(const TriggerData& event) {
  return !check_function_bodies &&
         object_ownercheck(RelationRelationId, RelationGetRelid(event.tg_relation), GetUserId());
}

// pg_restore --jobs may create a partitioned table's triggers before it loads a partition. It
// always creates the partition's indexes after its rows.
bool is_being_restored(const TriggerData& event) {
  Relation table = event.tg_relation;
  return is_loading_a_dump(event) && table->rd_rel->relispartition &&
         table->rd_rel->relkind == RELKIND_RELATION && RelationGetIndexList(table) == NIL;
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
