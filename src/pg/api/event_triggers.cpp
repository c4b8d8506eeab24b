// What DDL on users' tables means for their spaces.
#include "pg/space/built_in.h"
#include "pg/space/cache.h"
#include "pg/space/history_changes.h"
#include "pg/space/own_triggers.h"
#include "pg/space/stored.h"
#include "pg/store/table/triggers.h"

namespace shortcode {
namespace {

void note_attached(Oid parent, Oid partition) {
  List* names = NIL;
  Relation relation = table_open(parent, NoLock);
  for (const Trigger& trigger : triggers_of(relation)) {
    if (kHistoryTrigger.matches(trigger)) names = lappend(names, pstrdup(trigger.tgargs[0]));
  }
  table_close(relation, NoLock);
  for (const char* name : elements_of<char>(names)) {
    if (!find_space_quietly(name)) continue;
    Space& space = open_space_if(name, Access::read, [](const Space&) {});
    if (space.table().has_part(partition)) cut_off_successors_in(space, partition);
  }
}

}  // namespace

SQL_FUNCTION(drop_stray_triggers) {
  const Oid table = PG_GETARG_OID(0);
  if (object_ownercheck(RelationRelationId, table, GetUserId())) drop_stray_triggers(table);
  PG_RETURN_VOID();
}

// Only an event trigger can come by a value of the argument's type.
SQL_FUNCTION(note_partitions) {
  const auto* command = reinterpret_cast<CollectedCommand*>(PG_GETARG_POINTER(0));
  if (command->type != SCT_AlterTable) PG_RETURN_VOID();
  const Oid parent = command->d.alterTable.objectId;
  for (const auto* step : elements_of<CollectedATSubcmd>(command->d.alterTable.subcmds)) {
    const auto* change = castNode(AlterTableCmd, step->parsetree);
    if (change->subtype != AT_AttachPartition || is_loading_a_dump(parent)) continue;
    // The statement's search_path no longer applies, so the name is sought among the partitions.
    const std::string_view name = castNode(PartitionCmd, change->def)->name->relname;
    List* partitions = find_inheritance_children(parent, NoLock);
    for (int i = 0; i < list_length(partitions); ++i) {
      const char* found = get_rel_name(list_nth_oid(partitions, i));
      if (found != nullptr && found == name) note_attached(parent, list_nth_oid(partitions, i));
    }
  }
  PG_RETURN_VOID();
}

SQL_FUNCTION(before_drop_extension) {
  if (!CALLED_AS_EVENT_TRIGGER(fcinfo)) report_misuse_of_trigger();
  Node* statement = reinterpret_cast<EventTriggerData*>(fcinfo->context)->parsetree;
  if (IsA(statement, DropStmt)) require_no_links_are_lost(*castNode(DropStmt, statement));
  return 0;
}

}  // namespace shortcode
