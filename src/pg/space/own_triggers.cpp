#include "pg/space/own_triggers.h"

#include "pg/store/table/triggers.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Visits each trigger that must be made or dropped. `name` is nullptr for one that must be made.
void for_each_change(const Settings& settings, Oid table, Triggers wanted,
                     FunctionRef<void(const OwnTrigger&, const char* name)> visit) {
  const bool has_history = settings.is_set("history_table");
  for (const auto& [kind, is_asked_for] :
       {std::pair(&kGuardTrigger, DatumGetBool(settings["guard"])),
        {&kHistoryTrigger, has_history},
        {&kTruncateTrigger, has_history}}) {
    Relation relation = table_open(table, NoLock);
    const Trigger* trigger = find_trigger(relation, *kind, view_of(settings["name"]));
    const char* name = trigger == nullptr ? nullptr : pstrdup(trigger->tgname);
    table_close(relation, NoLock);
    if ((is_asked_for && wanted != Triggers::none) != (name != nullptr)) visit(*kind, name);
  }
}

void make_trigger(const Settings& settings, Oid table, const OwnTrigger& kind) {
  const char* space = TextDatumGetCString(settings["name"]);
  const char* name = makeObjectName(kind.name_start, space, kind.name_end);
  for (int n = 1; OidIsValid(get_trigger_oid(table, name, true)); ++n)
    name = makeObjectName(kind.name_start, space, psprintf("%s%d", kind.name_end, n));
  run_command(psprintf("CREATE TRIGGER %s %s ON %s FOR EACH %s EXECUTE FUNCTION shortcode.%s(%s)",
                       quote_identifier(name), kind.events, qualified_name_of(table),
                       kind.is_for_rows ? "ROW" : "STATEMENT", kind.function,
                       quote_literal_cstr(space)));

  // The trigger is dropped with the sequence. Otherwise dropping the code column would leave a
  // trigger that refuses every row.
  const ObjectAddress trigger{TriggerRelationId, get_trigger_oid(table, name, false), 0};
  const ObjectAddress sequence{RelationRelationId, settings.sequence(), 0};
  recordDependencyOn(&trigger, &sequence, DEPENDENCY_AUTO);
}

void drop_trigger(Oid table, const char* name) {
  // DROP TRIGGER alone would lock the partitions first, while queries lock their parent first.
  LockRelationOid(table, AccessExclusiveLock);
  run_command(psprintf("DROP TRIGGER %s ON %s", quote_identifier(name), qualified_name_of(table)));
}

}  // namespace

void set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  for_each_change(settings, table, wanted, [&](const OwnTrigger& kind, const char* name) {
    name == nullptr ? make_trigger(settings, table, kind) : drop_trigger(table, name);
  });
}

LOCKMODE lock_to_set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  LOCKMODE mode = NoLock;
  for_each_change(settings, table, wanted, [&](const OwnTrigger&, const char* name) {
    mode = std::max(mode, name == nullptr ? ShareRowExclusiveLock : AccessExclusiveLock);
  });
  return mode;
}

}  // namespace shortcode
