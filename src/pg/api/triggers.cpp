// The functions of our triggers on users' tables, and of our event triggers.
#include "pg/issue/triggers.h"
#include "pg/api/calls.h"
#include "pg/space/history_changes.h"
#include "pg/space/objects.h"
#include "pg/store/table/triggers.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

void note_attached(Oid parent, Oid partition) {
  for (const char* name : elements_of<char>(list_spaces_with(kHistoryTrigger, parent))) {
    if (!find_space_quietly(name)) continue;
    Space& space = open_space_if(name, Access::read, [](const Space&) {});
    if (space.table().has_part(partition)) cut_off_successors_in(space, partition);
  }
}

// Refuses a statement that would drop the extension, and with it the rows of the built-in table.
void require_no_links_are_lost(const DropStmt& drop) {
  const Oid table = built_in_table();
  const auto is_ours = [](const String* name) {
    return std::string_view(name->sval) == "shortcode";
  };
  if (drop.behavior == DROP_CASCADE || !OidIsValid(table) || is_loading_a_dump(table) ||
      std::ranges::none_of(elements_of<String>(drop.objects), is_ours)) {
    return;
  }
  // The lock that the drop takes next, so that no link arrives after the check.
  if (object_ownercheck(RelationRelationId, table, GetUserId()))
    LockRelationOid(table, AccessExclusiveLock);
  if (is_built_in_table_empty()) return;
  ereport(
      ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
      errmsg("cannot drop extension shortcode while table shortcode.links has rows"),
      errhint("To keep them, run the file remove-extension.sql instead. To lose them, empty the "
              "table or add CASCADE."));
}

}  // namespace

SQL_FUNCTION(guard) {
  const TriggerData& event = new_row_event_of(fcinfo);
  if (event.tg_trigger->tgnargs != 1) report_misuse_of_trigger();
  return PointerGetDatum(guard_row(event));
}

SQL_FUNCTION(keep_history) {
  const TriggerData& event = event_of(fcinfo);
  const TriggerEvent kind = event.tg_event;
  if (event.tg_trigger->tgnargs != 1 || !TRIGGER_FIRED_AFTER(kind) ||
      (!TRIGGER_FIRED_FOR_ROW(kind) && !TRIGGER_FIRED_BY_TRUNCATE(kind))) {
    report_misuse_of_trigger();
  }
  keep_history(event);
  return 0;
}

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
