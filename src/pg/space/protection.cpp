#include "pg/space/protection.h"

#include "pg/space/fitness.h"
#include "pg/space/own_triggers.h"

namespace shortcode {
namespace {

bool has_urls(const Space& space) {
  return !space.config.settings.is_none("url_column");
}

// In a table with no URLs, NULL may mean that a row is not shared.
bool needs_codes(const Space& space) {
  Relation relation = table_open(space.table().id, NoLock);
  const bool is_required = refuses_null(relation, space.table().code);
  table_close(relation, NoLock);
  return is_required || has_urls(space) || !space.config.takes_aliases;
}

}  // namespace

// Citus cannot distribute a table that has triggers, and any table may be distributed later.

bool gets_guard_by_default(const Space& space) {
  const auto is_another = [&](std::string_view name) { return name != space.config.name; };
  return !has_citus() && needs_codes(space) && is_possible(EarlyCodes::guard, space) &&
         std::ranges::none_of(elements_of<char>(list_guards_of(space.code_column)), is_another);
}

bool gets_history_by_default(const Space& space) {
  return !has_citus() && has_urls(space) && can_retire_codes(space);
}

void decide_protection(Settings& settings, CodeColumn column, const Changes& changes, bool is_new) {
  const auto is_left_open = [&](Setting setting) {
    return (is_new || changes.names(setting)) && !changes.value_of(setting);
  };
  if (is_new || changes.names("guard"))
    settings.set("guard_given", BoolGetDatum(changes.value_of("guard").has_value()));
  // A guard that nobody asked for gives way to a strategy that cannot have one.
  const bool gives_way = DatumGetBool(settings["guard"]) && settings.is_set("guard_given") &&
                         !DatumGetBool(settings["guard_given"]) &&
                         !strategy_named(view_of(settings["strategy"])).has_early_codes;
  const bool is_needed = changes.value_of("aliases") == BoolGetDatum(false) &&
                         !settings.is_true("guard_given") && !settings.is_true("guard");
  const bool decides_guard = is_left_open("guard") || gives_way || is_needed;
  const bool decides_history = is_left_open("history") && !settings.is_set("history_table");
  if (!decides_guard && !decides_history) return;

  with_no_more_rights_than_owner(column.table, [&] {
    auto& space = make<Space>(settings, column);
    space.inspect_table();
    if (decides_guard) settings.set("guard", BoolGetDatum(gets_guard_by_default(space)));
    if (decides_history)
      settings.set("history", text_of(gets_history_by_default(space) ? "retire" : "none"));
  });
}

}  // namespace shortcode
