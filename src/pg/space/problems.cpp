#include "pg/space/problems.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/defaults.h"
#include "pg/space/fitness.h"
#include "pg/space/history_changes.h"
#include "pg/space/objects.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/partitions.h"
#include "pg/store/table/triggers.h"
#include "pg/strategies/tickets.h"
#include "pg/support/own_objects.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

// Returns the statement that calls one of our functions on the space.
const char* call_on(const Space& space, const char* function, const char* arguments = "") {
  return psprintf("SELECT shortcode.%s(%s%s);", function, quote_literal_cstr(space.config.name),
                  arguments);
}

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
  // The built-in table gets its triggers from the update.
  if (is_extension_updated() &&
      lock_to_set_triggers(space.config.settings, table.id, Triggers::as_settings_ask) != NoLock) {
    visit({"unusable",
           psprintf("the triggers on table %s do not match the settings guard and history",
                    table.name),
           call_on(space, "define_space"), true});
  }
  StringInfo steps = makeStringInfo();
  for (const OwnTrigger* kind : kOwnTriggers) {
    if (const char* name = find_trigger_that_is_off(table, *kind))
      append_item(steps, psprintf("ENABLE TRIGGER %s", quote_identifier(name)));
  }
  if (steps->len == 0) return;
  visit({"unusable",
         psprintf("a trigger of the guard or the history on table %s is disabled%s", table.name,
                  table.is_partitioned ? ", at least on one partition" : ""),
         psprintf("ALTER TABLE %s %s;", table.name, steps->data), true});
}

// Each guard of the column but the first is a problem of its space. With a name, only that space's
// problem is visited.
void check_guards(const Space& space, const char* name, ProblemVisitor visit) {
  const auto names =
      elements_of<char>(space.config.guard ? list_guards_of(space.code_column) : NIL);
  for (size_t i = 1; i < names.size(); ++i) {
    if (name != nullptr && strcmp(names[i], name) != 0) continue;
    visit({"two_guards",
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

constexpr double kNearlyFull = 0.8;

// The share of the last length's codes that are taken, in the fullest scope and prefix.
double estimate_fill(const Space& space) {
  const Table& table = space.table();
  const Growth& growth = space.config.growth;
  double codes = estimate_codes(table);
  if (FormerCodes* history = space.store.reader.history)
    codes += history->estimate_count(growth.count_codes(growth.max_length) / 100);
  for (const Column& column : {table.scope, table.prefix}) {
    if (column) codes *= estimate_largest_share(table, column);
  }
  for (int length = growth.min_length; length < growth.max_length; ++length)
    codes -= growth.quota(length);
  // The quotas of long lengths overflow to infinity.
  return std::max(codes, 0.0) / growth.count_codes(growth.max_length);
}

void check_room(const Space& space, ProblemVisitor visit) {
  const Config& config = space.config;
  const Progress progress = space.strategy().progress(space.generator);
  if (space.strategy().refill != nullptr && progress.codes_in_pool == 0) {
    // The fix asks for at most half of the codes that are left below kNearlyFull, so that refill
    // cannot find the space full.
    const double left =
        config.growth.count_codes(config.growth.max_length) * (kNearlyFull - estimate_fill(space));
    const int count = static_cast<int>(std::min(left / 2, 1000.0));
    visit({"pool_empty", "the pool has no free codes, so each call draws its own",
           count > 0 ? call_on(space, "refill", psprintf(", %d", count)) : nullptr});
  }

  // A counter never goes back, so deleting rows gives it no room.
  const bool counts = space.strategy().is_counter_based();
  if (!progress.issued || (counts && !progress.until_full)) return;
  const auto issued = static_cast<double>(*progress.issued);
  const double fill = !counts ? estimate_fill(space)
                      : *progress.until_full == 0
                          ? 1
                          : issued / (issued + static_cast<double>(*progress.until_full));
  if (fill <= kNearlyFull) return;
  visit({"nearly_full",
         psprintf("about %.0f%% of the codes of the last length, %d, are taken. %s%s%s.",
                  100 * std::min(fill, 1.0), config.growth.max_length, config.way_to_longer_codes(),
                  counts ? "" : ", or ", counts ? "" : config.way_to_free_codes())});
}

// For a space from before these were the defaults, until its owner has said yes or no.
void check_protection(const Space& space, ProblemVisitor visit) {
  const Settings& settings = space.config.settings;
  const bool lacks_guard =
      !space.config.guard && !settings.is_set("guard_given") && gets_guard_by_default(space);
  const bool lacks_history =
      !space.config.has_history() && !settings.is_set("history") && gets_history_by_default(space);
  if (!lacks_guard && !lacks_history) return;
  const auto list = [&](const char* for_guard, const char* between, const char* for_history) {
    return psprintf("%s%s%s", lacks_guard ? for_guard : "",
                    lacks_guard && lacks_history ? between : "", lacks_history ? for_history : "");
  };
  visit({"unprotected",
         psprintf("%s. To leave it so, give shortcode.define_space %s.",
                  list("your own INSERTs and UPDATEs are not checked", ", and ",
                       "a deleted code can come to lead to another row"),
                  list("\"guard\": false", " and ", "\"history\": \"none\"")),
         call_on(space, "define_space",
                 psprintf(", '{%s}'", list("\"guard\": true", ", ", "\"history\": \"retire\"")))});
}

// For a space from before columns were found by their names.
void check_unheeded_columns(const Space& space, ProblemVisitor visit) {
  const Table& table = space.table();
  const Settings& settings = space.config.settings;
  StringInfo columns = makeStringInfo();
  StringInfo yes = makeStringInfo();
  StringInfo no = makeStringInfo();
  const auto propose = [&](Setting setting, const char* json) {
    append_item(yes, psprintf("\"%s\": %s", setting.name(), json));
    const bool has_rules = settings.is_set(setting) && !table.live_when.empty();
    append_item(
        no, psprintf("\"%s\": %s", setting.name(),
                     has_rules ? call_type_output(JSONBOID, settings[setting]).data() : "null"));
  };
  if (!settings.is_set("finds_flags")) {
    StringInfo rules = makeStringInfo();
    for_each_usual_flag(table, [&](const Requirement& usual) {
      if (has_rule_for(table, usual.column)) return;
      append_item(columns, usual.column.quoted());
      const NullableDatum live = usual.values[0];
      const char* value = DatumGetBool(live.value) ? "[true, null]" : "[false, null]";
      append_item(rules, psprintf("%s: %s", json_string_of(usual.column.name),
                                  live.isnull ? "null" : value));
    });
    if (rules->len > 0 && table.live_when.empty()) {
      propose("live_when", "{}");
    } else if (rules->len > 0) {
      const Datum added = call_type_input(JSONBOID, -1, psprintf("{%s}", rules->data));
      const Datum all = DirectFunctionCall2(jsonb_concat, settings["live_when"], added);
      propose("live_when", call_type_output(JSONBOID, all).data());
    }
  }
  for (const auto& [setting, meaning, used] :
       {std::tuple(Setting("expires_column"), Meaning::expiry, table.expiry),
        {Setting("starts_column"), Meaning::start, table.start}}) {
    const Column usual =
        used || settings.is_set(setting) ? Column{} : find_usual_time(table, meaning);
    if (!usual) continue;
    append_item(columns, usual.quoted());
    propose(setting, json_string_of(usual.name));
  }
  if (columns->len == 0) return;
  visit({"unprotected",
         psprintf("lookups call a row live whatever it has in %s. To leave it so, give "
                  "shortcode.define_space %s.",
                  columns->data, no->data),
         call_on(space, "define_space",
                 psprintf(", %s", quote_literal_cstr(psprintf("{%s}", yes->data))))});
}

// The fix is left to the message, because the tables are not the space's owner's.
void check_secrets(const Space& space, ProblemVisitor visit) {
  const bool has_pool = space.strategy().refill != nullptr;
  if (!has_pool && std::ranges::count(space.strategy().frozen_settings, Setting("key")) == 0)
    return;
  const char* table = has_pool ? "_pool" : "_settings";
  const std::array<Parameter, 3> parameters = {
      Parameter{OIDOID, present(ObjectIdGetDatum(own_relation(table)))},
      Parameter{TEXTOID, present(text_of(has_pool ? "code" : "key"))},
      Parameter{OIDOID, present(ObjectIdGetDatum(owner_of(space.table().id)))}};
  const char* readers = R"(
    SELECT string_agg(reader, ', ' ORDER BY reader) FROM (
      SELECT coalesce('role ' || nullif(grantee, 0)::regrole, 'PUBLIC')
      FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attname = $2,
           aclexplode(relacl || attacl)
      WHERE pg_class.oid = $1 AND privilege_type = 'SELECT' AND grantee <> $3
        AND CASE grantee WHEN 0 THEN true ELSE NOT pg_has_role(grantee, relowner, 'USAGE') END
      UNION
      SELECT 'publication ' || quote_ident(pubname) FROM pg_publication_tables
      WHERE schemaname = 'shortcode' AND tablename = (SELECT relname FROM pg_class WHERE oid = $1)
        AND $2 = ANY (attnames)
    ) AS readers (reader) HAVING count(*) > 0)";
  run_query(readers, parameters, [&](auto row) {
    visit({"secrets_exposed",
           psprintf("%s can be read from shortcode.%s by %s. Revoke that right, or leave the table "
                    "out of the publication.",
                    has_pool ? "the codes of the pool" : "the key", table,
                    TextDatumGetCString(row[0].value))});
  });
}

void check_time_zone(const Space& space, ProblemVisitor visit) {
  const Column column = find_time_in_doubt(space);
  if (!column) return;
  const Table& table = space.table();
  visit({"time_without_zone",
         psprintf(
             "column \"%s\" of table %s has no time zone, and is read in %s, though most ORMs "
             "write it in UTC. Say which zone it is in, as in: %s",
             column.name, table.name,
             pg_get_timezone_name(table.time_zone != nullptr ? table.time_zone : session_timezone),
             call_on(space, "define_space", ", '{\"time_zone\": \"UTC\"}'"))});
}

// find_problems hides the caller's error context, so only code that a table's owner wrote adds any.
// Such code can raise any error, or make us raise one about another table.
bool comes_from_owners_code(const ErrorData& error) {
  return error.context != nullptr || std::string_view(error.domain) != TEXTDOMAIN;
}

// A cancel or a timeout is the watcher's, even if it arrives in the owner's code.
bool blames_space(const ErrorData& error) {
  if (error.funcname != nullptr && std::string_view(error.funcname) == "ProcessInterrupts")
    return false;
  return error.context != nullptr || is_fault_of_space(error.sqlerrcode);
}

// A hint of ours that starts with "Run: " holds nothing but SQL, which changes only objects of the
// space's owner.
Problem unusable_because(const ErrorData& error) {
  constexpr std::string_view kRun = "Run: ";
  const bool has_fix = !comes_from_owners_code(error) && error.hint != nullptr &&
                       std::string_view(error.hint).starts_with(kRun);
  const char* message = psprintf("%s.", error.message);
  for (const char* sentence : {error.detail, has_fix ? nullptr : error.hint}) {
    if (sentence != nullptr) message = psprintf("%s %s", message, sentence);
  }
  return {"unusable", message, has_fix ? error.hint + kRun.size() : nullptr, true};
}

// The checks run once the table has been inspected and found fit.
void check_space(const StoredSpace& stored, ProblemVisitor visit) {
  auto& space = make<Space>(stored.settings, stored.code_column);
  // A standby has no files for an unlogged table or counter.
  const bool is_unlogged = get_rel_persistence(stored.code_column.table) == RELPERSISTENCE_UNLOGGED;
  if ((is_unlogged && RecoveryInProgress()) || !can_peek_ticket(space.config)) return;
  require_not_displaced(stored);
  space.inspect_table();
  require_fit_for_writing(space);
  require_liveness_columns(space.table());
  if (stored.source == StoredSpace::Source::mirror)
    space.strategy().on_adopt(space.generator, false);

  check_triggers(space, visit);
  check_registration(space, stored.source, visit);
  check_protection(space, visit);
  check_unheeded_columns(space, visit);
  check_history(space, visit);
  check_room(space, visit);
  check_secrets(space, visit);
  check_time_zone(space, visit);
  check_guards(space, space.config.name, visit);
}

}  // namespace

void find_problems(std::string_view name, ProblemVisitor visit) {
  List* problems = NIL;
  // Undoing the subtransaction releases the locks.
  ErrorData* error = catch_error_or_undo(
      [](int) { return true; },
      [&] {
        error_context_stack = nullptr;
        const auto seen = try_find_space(name);
        if (!seen || !is_shown_to(Audience::monitors, seen->code_column)) return false;
        const StoredSpace stored = lock_space(name);
        const auto collect = [&](const Problem& problem) {
          problems = lappend(problems, &make<Problem>(problem));
        };
        // Inspecting a table may run its owner's code, such as the check of a domain. That code
        // must neither have the watcher's rights nor change the watcher's session.
        const Oid table = stored.code_column.table;
        as_table_owner(
            owner_of(table), get_rel_namespace(table), [&] { check_space(stored, collect); },
            SECURITY_RESTRICTED_OPERATION);
        return false;
      });
  for (const Problem* problem : elements_of<Problem>(problems)) visit(*problem);
  if (error == nullptr) return;
  if (!blames_space(*error)) ReThrowError(error);
  // The space may have been dropped while we waited for its table.
  if (error->sqlerrcode != ERRCODE_UNDEFINED_OBJECT || comes_from_owners_code(*error))
    visit(unusable_because(*error));
}

void find_missing_spaces(FunctionRef<void(std::string_view, const Problem&)> visit) {
  const auto is_shown = [](Oid table) {
    bool is_missing = false;
    return has_privs_of_role(GetUserId(), ROLE_PG_MONITOR) ||
           pg_class_aclcheck_ext(table, GetUserId(), ACL_SELECT, &is_missing) == ACLCHECK_OK;
  };
  // Any other space ends with its table, but calls that name no space still need this one.
  const auto links = find_settings(kBuiltInSpace);
  if (links && !find_code_column(links->sequence()) && is_shown(settings_table()) &&
      !find_space_quietly(kBuiltInSpace)) {
    visit(
        kBuiltInSpace,
        {"unusable",
         "the table of space \"links\" no longer exists. Give shortcode.define_space a new target, "
         "or call shortcode.drop_space to end the space.",
         nullptr, true});
  }
  Oid last_table = InvalidOid;
  std::string_view last_space;
  for_each_stray_trigger([&](const StrayTrigger& trigger) {
    if (!is_shown(trigger.table) || get_rel_name(trigger.table) == nullptr ||
        (trigger.table == last_table && trigger.space == last_space))
      return;
    last_table = trigger.table;
    last_space = trigger.space;
    visit(trigger.space,
          {"unusable",
           psprintf("trigger \"%s\" on table %s names a space that is missing or is on another "
                    "table, so writes fail. %s",
                    trigger.name, qualified_name_of(trigger.table), advice_on(trigger)),
           nullptr, true});
  });
}

void warn_of_new_problems(const Space& space, const Settings* before) {
  const auto warn = [](const Problem& problem) {
    ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", problem.message));
  };
  if (space.has_new("expires_column", before) || space.has_new("starts_column", before))
    check_time_zone(space, warn);
  if (space.has_new("guard", before)) check_guards(space, nullptr, warn);
}

}  // namespace shortcode
