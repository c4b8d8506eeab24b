#include "pg/space/own_triggers.h"

#include "pg/settings/config.h"
#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/stored.h"
#include "pg/support/json.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Visits each trigger that must be made or dropped. `name` is nullptr for one that must be made.
void for_each_change(const Settings& settings, Oid table, Triggers wanted,
                     FunctionRef<void(const OwnTrigger&, const char* name)> visit) {
  // A dump cannot carry the lack of a trigger on the built-in table, so there they stay and idle.
  const bool has_history =
      history_rule_of(settings) != HistoryRule::none || (table == built_in_table() && !has_citus());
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
}

void drop_trigger(Oid table, const char* name) {
  // DROP TRIGGER alone would lock the partitions first, while queries lock their parent first.
  LockRelationOid(table, AccessExclusiveLock);
  run_command(psprintf("DROP TRIGGER %s ON %s", quote_identifier(name), qualified_name_of(table)));
}

// Whether the table, or a table that it is a partition of, has or claims a space of that name.
bool has_claim_on(Oid table, std::string_view name) {
  bool has_claim = false;
  const auto is_here = [&](Oid other) {
    return other == table || other == table_of_shard(table) ||
           list_member_oid(get_partition_ancestors(table), other);
  };
  if (const auto stored = find_space_quietly(name)) return is_here(stored->code_column.table);
  for_each_mirror(name, [&](const Mirror& mirror) {
    const auto column = find_code_column(mirror.sequence);
    has_claim |= column && is_here(column->table);
  });
  return has_claim;
}

}  // namespace

void set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  for_each_change(settings, table, wanted, [&](const OwnTrigger& kind, const char* name) {
    if (name == nullptr) return make_trigger(settings, table, kind);
    drop_trigger(table, name);
  });
}

void for_each_stray_trigger(FunctionRef<void(const StrayTrigger&)> visit) {
  const Parameter schema{OIDOID,
                         present(ObjectIdGetDatum(get_rel_namespace(own_relation("_pool"))))};
  // A space's name is the first argument, which ends at a zero byte.
  run_query(
      "SELECT tgrelid, tgname::text, substr(tgargs, 1, length(tgargs) - 1) FROM pg_trigger "
      "WHERE tgnargs = 1 AND tgparentid = 0 AND tgfoid IN (SELECT oid FROM pg_proc "
      "WHERE pronamespace = $1 AND proname IN ('_guard', '_keep_history')) ORDER BY 1, 2 DESC",
      {&schema, 1}, [&](auto row) {
        const StrayTrigger trigger{DatumGetObjectId(row[0].value),
                                   TextDatumGetCString(row[1].value),
                                   TextDatumGetCString(row[2].value)};
        if (trigger.table != built_in_table() && !has_claim_on(trigger.table, trigger.space))
          visit(trigger);
      });
}

List* list_spaces_with(const OwnTrigger& kind, Oid table) {
  List* names = NIL;
  Relation relation = table_open(table, NoLock);
  for (const Trigger& trigger : triggers_of(relation)) {
    if (kind.matches(trigger)) names = lappend(names, pstrdup(trigger.tgargs[0]));
  }
  table_close(relation, NoLock);
  return names;
}

List* list_guards_of(CodeColumn column) {
  List* on_column = NIL;
  const char* column_name = get_attname(column.table, column.number, false);
  for (char* name : elements_of<char>(list_spaces_with(kGuardTrigger, column.table))) {
    // The guard may be that of a table which this one is a partition of.
    const auto other = find_space_quietly(name);
    if (other && has_claim_on(column.table, name) &&
        get_attnum(other->code_column.table, column_name) == other->code_column.number)
      on_column = lappend(on_column, name);
  }
  return on_column;
}

void drop_stray_triggers(Oid table) {
  for_each_stray_trigger([&](const StrayTrigger& trigger) {
    if (trigger.table == table) drop_trigger(table, trigger.name);
  });
}

const char* advice_on(const StrayTrigger& trigger) {
  if (trigger.table == built_in_table())
    return "Write to the space's table instead. The view shortcode.spaces names it.";
  // Anybody can make such a trigger, so a DBA must not be told to hand them a name that is in use.
  const auto existing = find_space_quietly(trigger.space);
  if (existing &&
      (existing->source != StoredSpace::Source::built_in ||
       !has_privs_of_role(owner_of(trigger.table), owner_of(existing->code_column.table))))
    return "Drop the trigger.";
  if (!existing && find_settings(trigger.space)) {
    return "The space has lost its sequence. Call shortcode.define_space with its target and all "
           "its settings. Until then, the database's owner can read those and the key in "
           "shortcode._settings.";
  }
  const char* settings = psprintf("{\"target\": %s, \"guard\": true}",
                                  json_string_of(qualified_name_of(trigger.table)));
  return psprintf(
      "If the table needs no space, drop the trigger. Otherwise call shortcode.define_space with "
      "the settings that the space had, which a schema diff does not carry. If those were the "
      "defaults, run: SELECT shortcode.define_space(%s, %s);",
      quote_literal_cstr(trigger.space), quote_literal_cstr(settings));
}

LOCKMODE lock_to_set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  LOCKMODE mode = NoLock;
  for_each_change(settings, table, wanted, [&](const OwnTrigger&, const char* name) {
    mode = std::max(mode, name == nullptr ? ShareRowExclusiveLock : AccessExclusiveLock);
  });
  return mode;
}

}  // namespace shortcode
