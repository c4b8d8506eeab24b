// Whether a space's comment, triggers and history are as its settings say.
#include "pg/settings/mirror.h"
#include "pg/space/checks.h"
#include "pg/space/ddl.h"
#include "pg/space/own_triggers.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/partitions.h"
#include "pg/store/table/triggers.h"

namespace shortcode {
namespace {

// Returns the trigger's name if it would not fire in an ordinary session, on the table or on any
// partition.
const char* find_trigger_that_is_off(const Table& table, const OwnTrigger& kind) {
  const char* name = nullptr;
  for_each_part(table, [&](Relation part) {
    const Trigger* trigger = find_trigger(part, kind, table.space);
    if (trigger != nullptr &&
        (trigger->tgenabled == TRIGGER_DISABLED || trigger->tgenabled == TRIGGER_FIRES_ON_REPLICA))
      name = pstrdup(trigger->tgname);
  });
  return name;
}

}  // namespace

void check_registration(const Space& space, StoredSpace::Source source, ProblemVisitor visit) {
  if (source == StoredSpace::Source::mirror) {
    visit({"not_registered",
           "the space is known only from the comment on its sequence, so the comment of another "
           "table could contest its name",
           call_on(space, "define_space")});
  } else if (!space.table().is_built_in && !has_true_mirror(space.config.settings)) {
    visit(
        {"needs_update",
         "the comment on the space's sequence is missing or has other settings than the space, so "
         "a schema-only dump would not carry the space as it is",
         call_on(space, "define_space")});
  }
}

// Without its triggers, an application's own rows get no code, and deleted codes are free again.
void check_triggers(const Space& space, ProblemVisitor visit) {
  const Table& table = space.table();
  if (lock_to_set_triggers(space.config.settings, table.id, Triggers::as_settings_ask) != NoLock) {
    visit({"unusable",
           psprintf("the triggers on table %s do not match the settings guard and history",
                    table.name),
           call_on(space, "define_space"), true});
  }
  const char* steps = nullptr;
  for (const OwnTrigger* kind : kOwnTriggers) {
    const char* name = find_trigger_that_is_off(table, *kind);
    if (name == nullptr) continue;
    steps = psprintf("%s%sENABLE TRIGGER %s", steps == nullptr ? "" : steps,
                     steps == nullptr ? "" : ", ", quote_identifier(name));
  }
  if (steps == nullptr) return;
  visit({"unusable",
         psprintf("a trigger of the guard or the history on table %s is disabled%s", table.name,
                  table.is_partitioned ? ", at least on one partition" : ""),
         psprintf("ALTER TABLE %s %s;", table.name, steps), true});
}

void check_guards(const Space& space, FunctionRef<void(std::string_view, const Problem&)> visit) {
  const auto names =
      elements_of<char>(space.config.guard ? list_guards_of(space.code_column) : NIL);
  for (size_t i = 1; i < names.size(); ++i) {
    visit(names[i],
          {"two_guards",
           psprintf("spaces \"%s\" and \"%s\" both guard column \"%s\" of table %s, and only the "
                    "first fills it. Give shortcode.define_space \"guard\": false for one of them.",
                    names[0], names[i], space.table().code.name, space.table().name)});
  }
}

void check_history(const Space& space, ProblemVisitor visit) {
  const History& own = space.store.history_table;
  const Parameter id{OIDOID, present(ObjectIdGetDatum(own.table.id))};
  if (own.is_readable && lacks_replica_identity(own) &&
      run_query("SELECT FROM pg_publication_tables JOIN pg_class ON relname = tablename AND "
                "relnamespace = to_regnamespace(quote_ident(schemaname)) WHERE pg_class.oid = $1",
                {&id, 1}, [](auto) {}) > 0) {
    visit({"unusable",
           psprintf("history table %s is published with no replica identity, so deletes fail",
                    own.table.name),
           call_on(space, "define_space"), true});
  }

  // Only by attaching a partition do rows get into a table with no trigger firing.
  FormerCodes* history = space.store.reader.history;
  if (history == nullptr || !space.table().is_partitioned) return;
  long long count = 0;  // NOLINT(google-runtime-int): for the format
  history->for_each(FormerCodes::Which::all, [&](const HistoryEntry& entry) {
    if (is_in_table(space.store.reader, entry.key)) ++count;
  });
  if (count == 0) return;
  visit(
      {"former_code_in_use",
       psprintf("%lld of the former codes in %s are also in table %s, so they lead to other rows "
                "than they did. Give those rows new codes, or delete the former codes.",
                count, own.is_wanted ? own.table.name : "shortcode.history", space.table().name)});
}

}  // namespace shortcode
