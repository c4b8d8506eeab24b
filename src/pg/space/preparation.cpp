#include "pg/space/preparation.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/defaults.h"
#include "pg/space/fitness.h"
#include "pg/space/history_changes.h"
#include "pg/space/objects.h"
#include "pg/support/lock.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

// Saves what a later migration must not quietly change: which table is meant, which codes are
// equal, and which column keeps expired codes from working.
void remember_table(Settings& settings, const Table& table, bool remembers_expiry) {
  if (remembers_expiry && is_time_type(table.expiry.type))
    settings.set("expires_column", name_of(table.expiry.name));
  if (table.is_built_in) return;
  remember_table_name(settings, table.id);
  settings.set("ignore_case", BoolGetDatum(!table.has_text_codes() || table.is_lowered));
}

void check_pattern(text* pattern) {
  const ErrorData* error = catch_error(is_fault_of_input, [&] {
    RE_compile_and_cache(pattern, REG_ADVANCED, DEFAULT_COLLATION_OID);
  });
  if (error == nullptr) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("alias_pattern is not a regular expression"), errdetail("%s.", error->message));
}

// Refuses settings that this call gave explicitly, and that the space cannot honour.
void check_changes(const Space& space, const Changes& changes) {
  const char* column = space.table().code.name;
  const bool is_text = space.table().has_text_codes();
  if (!is_text && changes.value_of("ignore_case") == BoolGetDatum(false)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("ignore_case cannot be false: column \"%s\" has type shortcode", column));
  }
  if (const auto pattern = changes.value_of("alias_pattern")) {
    if (!is_text) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("alias_pattern needs a text or varchar column, but \"%s\" has type shortcode",
                     column));
    }
    // The pattern is also checked without its anchors, because a stray parenthesis could close
    // their group.
    check_pattern(DatumGetTextPP(*pattern));
    check_pattern(space.config.alias_pattern);
  }
  if (space.table().is_built_in && !has_citus() && !space.config.guard) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("the guard of the built-in table cannot be turned off"),
            errhint("First make it a table of your own, with shortcode.move_links."));
  }
  if (space.config.reuse && changes.value_of("reuse") == BoolGetDatum(false)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("reuse cannot be false with strategy \"%s\"", space.strategy().name));
  }
}

// We add the column and index for reuse only to a table that the space made itself.
bool gets_reuse_index(const Space& space) {
  return space.config.reuse && space.table().url && !is_ready_for_reuse(space.table()) &&
         DatumGetBool(space.config.settings["made_table"]);
}

}  // namespace

LOCKMODE lock_for_change(const StoredSpace& stored, const Settings& wanted) {
  const auto& before = make<Space>(stored.settings, stored.code_column);
  auto& after = make<Space>(wanted, stored.code_column);
  after.inspect_table();
  const bool blocks_writers =
      transition_blocks_writers(before.generator, after.generator) || gets_reuse_index(after);
  return std::max(
      blocks_writers ? ShareRowExclusiveLock : NoLock,
      lock_to_set_triggers(wanted, stored.code_column.table, Triggers::as_settings_ask));
}

Space& prepare_space(StoredSpace stored, const Changes& changes, const Settings* before) {
  Settings& settings = stored.settings;
  const Oid table = stored.code_column.table;
  if (changes.value_of("target")) settings.set("table_names", kNull);
  require_not_displaced(stored);
  auto& space = make<Space>(settings, stored.code_column);
  with_no_more_rights_than_owner(table, [&] {
    space.inspect_table();
    require_liveness_columns(space.table());
    require_known_zone(space, before);
    check_changes(space, changes);
    if (space.config.guard) require_possible(EarlyCodes::guard, space);
    require_history_is_possible(space);
    if (const auto live_when = changes.value_of("live_when"))
      space.config.settings.set("live_when", fixed_live_when(space.table(), *live_when));
    if (gets_reuse_index(space)) require_reuse_is_possible(space);
  });

  // These need the caller's own right to create objects.
  prepare_history_table(space, before, changes);
  if (gets_reuse_index(space)) {
    run_command(statements_for_reuse(space.table()));
    space.inspect_table();
  }

  with_no_more_rights_than_owner(table, [&] {
    require_fit_for_writing(space);
    carry_former_codes(space, before);
    if (stored.source == StoredSpace::Source::mirror)
      space.strategy().on_adopt(space.generator, changes.value_of("key").has_value());
  });
  remember_table(space.config.settings, space.table(), true);
  return space;
}

void catch_up_with_table(const Space& space) {
  const Settings& before = space.config.settings;
  Settings after = before;
  remember_table(after, space.table(), before.is_true("finds_times"));
  const bool is_same = (space.is_adopted || after.agrees_on("table_names", before)) &&
                       after.agrees_on("expires_column", before);
  if (is_same || !is_extension_updated()) return;

  // No writer waits for this. Whoever has the lock is saving the space anyway.
  const Lock name = Lock::on_space_name(space.config.name);
  if (!name.try_to_acquire()) return;
  AcceptInvalidationMessages();
  if (space.generator.is_stale) return name.release();
  if (has_true_mirror(before)) write_mirror(after);
  if (!space.is_adopted) save_settings(after);
}

void save_space(const Space& space) {
  const Settings& settings = space.config.settings;
  save_settings(settings);
  if (!space.table().is_built_in) write_mirror(settings);
  set_triggers(settings, space.table().id, Triggers::as_settings_ask);
}

}  // namespace shortcode
