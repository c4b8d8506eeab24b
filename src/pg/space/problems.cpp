#include "pg/space/problems.h"

#include "pg/settings/registry.h"
#include "pg/space/checks.h"
#include "pg/space/ddl.h"
#include "pg/space/fitness.h"
#include "pg/space/own_triggers.h"
#include "pg/space/place.h"
#include "pg/strategies/tickets.h"
#include "pg/support/own_objects.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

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
  check_guards(space, [&](std::string_view name, const Problem& problem) {
    if (name == space.config.name) visit(problem);
  });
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
  const auto is_new = [&](Setting setting) {
    return before == nullptr || !before->agrees_on(setting, space.config.settings);
  };
  const auto warn = [](const Problem& problem) {
    ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", problem.message));
  };
  if (is_new("expires_column") || is_new("starts_column")) check_time_zone(space, warn);
  if (is_new("guard"))
    check_guards(space, [&](std::string_view, const Problem& problem) { warn(problem); });
}

}  // namespace shortcode
