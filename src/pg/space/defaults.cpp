#include "pg/space/defaults.h"

#include "pg/space/fitness.h"
#include "pg/space/objects.h"

namespace shortcode {
namespace {

// A code with no URL is itself the secret, so at most one guess in a billion may hit one.
constexpr double kFillOfSecrets = 1e-9;
constexpr double kCodesForSecrets = 1e15;  // a million of them, at that fill

// Returns the name of a text column that has, or seems to have, the table's URLs.
const char* find_likely_url_column(CodeColumn code) {
  if (find_column(code.table, "url")) return "url";
  const char* found = nullptr;
  Relation relation = table_open(code.table, NoLock);
  for (int i = 0; found == nullptr && i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(relation->rd_att, i);
    if (column.attisdropped || column.attnum == code.number) continue;
    const auto header = exports::find_known_header(NameStr(column.attname));
    if (header && TypeCategory(column.atttypid) == TYPCATEGORY_STRING &&
        (header->role == exports::Role::url || header->role == exports::Role::code_or_url))
      found = pstrdup(NameStr(column.attname));
  }
  table_close(relation, NoLock);
  return found;
}

void decide_urls(Settings& settings, CodeColumn column) {
  const char* likely = find_likely_url_column(column);
  if (likely == nullptr) return settings.set("url_column", kNull);
  if (std::string_view(likely) == "url") return;
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
          errmsg("table %s has no column \"url\", but column \"%s\" may hold its URLs",
                 qualified_name_of(column.table), likely),
          errhint("If it does, give shortcode.define_space \"url_column\": %s. Otherwise give "
                  "\"url_column\": null.",
                  json_string_of(likely)));
}

void decide_length_of_secrets(Settings& settings, CodeColumn column, const Changes& changes) {
  const std::string_view strategy = view_of(settings["strategy"]);
  if (!settings.is_none("url_column") || (strategy != kRandom.name && strategy != kPool.name) ||
      changes.value_of("max_length") || changes.value_of("max_fill")) {
    return;
  }
  const Config& config = make<Config>(settings, length_limit_of(column));
  if (!config.format.grows()) return;
  const int room = std::max(config.format.length_for(config.column_limit), 1);
  const auto given = changes.value_of("min_length");

  // PINs are deleted and issued again, so their number says nothing about how full the space is.
  if (!config.has_format && is_number(config.alphabet.symbols())) {
    if (!given) settings.set("min_length", Int32GetDatum(std::min(config.growth.min_length, room)));
    return settings.set("max_length", settings["min_length"]);
  }
  if (given) return;
  int length = 1;
  while (length < room && config.growth.count_codes(length) < kCodesForSecrets) ++length;
  settings.set("max_fill", Float8GetDatum(kFillOfSecrets));
  settings.set("min_length", Int32GetDatum(length));
  if (length > DatumGetInt32(settings["max_length"]))
    settings.set("max_length", Int32GetDatum(kMaxCodeLength));
}

constexpr std::array kSettingsOfLength = {Setting("min_length"), Setting("max_length"),
                                          Setting("max_fill")};

// The settings, with the length that a new space would have after these changes.
Settings as_if_new(Settings settings, CodeColumn column, const Changes& changes) {
  for (const Setting setting : kSettingsOfLength) {
    if (!changes.value_of(setting)) settings.set(setting, default_of(setting));
  }
  if (DatumGetInt32(settings["min_length"]) > DatumGetInt32(settings["max_length"]))
    settings.set("max_length", settings["min_length"]);
  fit_lengths_to_format(settings, settings, changes);
  decide_length_of_secrets(settings, column, changes);
  return settings;
}

const char* describe_liveness(const Table& table) {
  StringInfo text = makeStringInfo();
  if (table.expiry) appendStringInfo(text, " Codes expire at \"%s\".", table.expiry.name);
  if (table.start) appendStringInfo(text, " Codes start at \"%s\".", table.start.name);
  const char* separator = " Rows are switched off by ";
  for (const Requirement& requirement : table.live_when)
    appendStringInfo(text, "%s\"%s\"", std::exchange(separator, ", "), requirement.column.name);
  if (!table.live_when.empty()) appendStringInfoChar(text, '.');
  const auto lacks_zone = [](const Column& time) { return time && time.type != TIMESTAMPTZOID; };
  if (table.time_zone != nullptr && (lacks_zone(table.expiry) || lacks_zone(table.start)))
    appendStringInfo(text, " Times are in %s.", pg_get_timezone_name(table.time_zone));
  return text->len > 0 ? text->data : " No column makes a code expire or switches it off.";
}

// In a table with no URLs, NULL may mean that a row is not shared.
bool needs_codes(const Space& space) {
  Relation relation = table_open(space.table().id, NoLock);
  const bool is_required = refuses_null(relation, space.table().code);
  table_close(relation, NoLock);
  return is_required || space.has_urls() || !space.config.takes_aliases;
}

}  // namespace

void decide_urls_and_length(Settings& settings, CodeColumn column, const Changes& changes) {
  if (!changes.names("url_column")) decide_urls(settings, column);
  decide_length_of_secrets(settings, column, changes);
}

void revise_length(Settings& settings, const Settings& before, CodeColumn column,
                   const Changes& changes) {
  if (!before.is_true("finds_times") || !settings.is_none("url_column")) return;
  const Settings asked = as_if_new(settings, column, changes);
  for (const Setting setting : kSettingsOfLength) {
    if (changes.names(setting) && !changes.value_of(setting)) settings.set(setting, asked[setting]);
  }
  const Settings usual = as_if_new(settings, column, {});
  const auto is_fixed = [](const Settings& of) { return of["min_length"] == of["max_length"]; };
  if (!changes.names("max_length") && is_fixed(before) && is_fixed(usual)) {
    settings.set("max_length", settings["min_length"]);
  } else if (!changes.names("min_length") && before.agrees_on("min_length", usual)) {
    settings.set("min_length", Int32GetDatum(std::min(DatumGetInt32(settings["min_length"]),
                                                      DatumGetInt32(settings["max_length"]))));
  }
}

void decide_liveness(Settings& settings, const Changes& changes, bool is_new) {
  if (is_new) settings.set("finds_times", BoolGetDatum(true));
  // An older space that is given rules goes by those alone, since its migrations may be run again.
  if (is_new || (changes.names("live_when") && !settings.is_true("finds_flags"))) {
    const auto rules = changes.value_of("live_when");
    settings.set("finds_flags",
                 BoolGetDatum(is_new || !rules || JB_ROOT_COUNT(DatumGetJsonbP(*rules)) == 0));
  }
  if (changes.value_of("time_zone")) return settings.set("zone_given", BoolGetDatum(true));
  if (!is_new && !changes.names("time_zone")) return;
  settings.set("zone_given", kNull);
  settings.set("time_zone",
               text_of(is_utc(session_timezone) ? "UTC" : pg_get_timezone_name(session_timezone)));
}

Column find_time_in_doubt(const Space& space) {
  const Table& table = space.table();
  if (space.config.settings.is_true("zone_given") ||
      is_utc(table.time_zone != nullptr ? table.time_zone : session_timezone))
    return {};
  return table.expiry.type == TIMESTAMPOID  ? table.expiry
         : table.start.type == TIMESTAMPOID ? table.start
                                            : Column{};
}

void require_known_zone(const Space& space, const Settings* before) {
  const Column column = find_time_in_doubt(space);
  if (!column || !space.config.settings.is_set("time_zone") ||
      !(space.has_new("time_zone", before) || space.has_new("expires_column", before) ||
        space.has_new("starts_column", before)))
    return;
  ereport(
      ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
      errmsg("column \"%s\" of table %s has no time zone, and it is not known which one it is in",
             column.name, space.table().name),
      errhint("Most ORMs write UTC. If yours does, give shortcode.define_space \"time_zone\": "
              "\"UTC\". If the column holds local times, give \"time_zone\": \"%s\".",
              pg_get_timezone_name(space.table().time_zone)));
}

void announce_decisions(const Space& space) {
  const Config& config = space.config;
  const Table& table = space.table();
  const Growth& growth = config.growth;
  const int length = space.strategy().progress(space.generator).length;
  ereport(NOTICE,
          errmsg("space \"%s\" has its codes in column \"%s\" of table %s, %s.%s New codes have %d "
                 "symbols%s. The guard is %s, and the history is \"%s\".",
                 config.name, table.code.name, table.name,
                 table.url ? psprintf("and its URLs in \"%s\"", table.url.name) : "and has no URLs",
                 describe_liveness(table), length, length < growth.max_length ? " at first" : "",
                 config.guard ? "on" : "off", TextDatumGetCString(config.settings["history"])));
}

// Citus cannot distribute a table that has triggers, and any table may be distributed later.
bool gets_guard_by_default(const Space& space) {
  const auto is_another = [&](std::string_view name) { return name != space.config.name; };
  return !has_citus() && needs_codes(space) && is_possible(EarlyCodes::guard, space) &&
         std::ranges::none_of(elements_of<char>(list_guards_of(space.code_column)), is_another);
}

bool gets_history_by_default(const Space& space) {
  return !has_citus() && space.has_urls() && can_retire_codes(space);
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
