#include "pg/settings/config.h"

#include "core/url.h"
#include "pg/support/input.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kMaxWords = 100'000;

// People write routes as "/admin" and schemes as "https://".
std::string_view normalize_word(std::string_view typed) {
  std::string_view word = trim_space(typed, database_encoding());
  while (word.starts_with('/')) word.remove_prefix(1);
  while (word.ends_with('/') || word.ends_with(':')) word.remove_suffix(1);
  return in_lower_case(word);
}

// The entries of a text array, trimmed and in lower case.
std::span<std::string_view> read_words(const char* setting, Datum array) {
  ArrayType* entries = DatumGetArrayTypeP(array);
  if (count_elements(entries) > kMaxWords) {
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("%s cannot have more than %zu entries", setting, kMaxWords));
  }
  const auto words = allocate<std::string_view>(count_elements(entries));
  size_t count = 0;
  for_each_text(entries, [&](std::optional<std::string_view> typed) {
    const std::string_view word = normalize_word(typed.value_or(""));
    if (word.empty() || word.size() > kMaxCodeLength) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("entry %zu of %s is %s", count + 1, setting,
                     word.empty() ? "empty or null" : "longer than any code"));
    }
    words[count++] = word;
  });
  return words;
}

// Most spaces have the same long word lists, so a backend keeps only one copy of each.
struct SharedWords {
  Datum array;  // as it was given
  WordList list;
  MemoryContext context;
  int users;
};

List* lists_in_use = NIL;

SharedWords& find_or_add(const char* setting, Datum array) {
  for (SharedWords* shared : elements_of<SharedWords>(lists_in_use)) {
    if (datumIsEqual(shared->array, array, false, -1)) return *shared;
  }
  // The context moves under CacheMemoryContext only after the list has passed its checks, so that
  // an error frees it.
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "shortcode words", ALLOCSET_SMALL_SIZES);
  SharedWords* added = in_context(context, [&] {
    return &make<SharedWords>(datumCopy(array, false, -1), WordList(read_words(setting, array)),
                              context, 0);
  });
  lists_in_use = in_context(CacheMemoryContext, [&] { return lappend(lists_in_use, added); });
  MemoryContextSetParent(context, CacheMemoryContext);
  return *added;
}

void release(void* words) {
  auto* shared = static_cast<SharedWords*>(words);
  if (--shared->users > 0) return;
  lists_in_use = list_delete_ptr(lists_in_use, shared);
  MemoryContextDelete(shared->context);
}

// The result lasts as long as the current memory context.
const SharedWords& share_words(const char* setting, Datum array) {
  SharedWords& shared = find_or_add(setting, array);
  on_reset_of(CurrentMemoryContext, release, &shared);
  ++shared.users;
  return shared;
}

void check_range(const char* name, int64_t value, int64_t lowest, int64_t highest) {
  if (value >= lowest && value <= highest) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must be between %lld and %lld, not %lld", name, static_cast<long long>(lowest),
                 static_cast<long long>(highest), static_cast<long long>(value)));
}

std::span<std::string_view> read_schemes(Datum datum) {
  const auto schemes = read_words("schemes", datum);
  if (schemes.empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("schemes must not be empty"));
  }
  for (const std::string_view scheme : schemes) {
    if (is_scheme(scheme) || scheme == kAnyScheme) continue;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("\"%s\" in schemes is not a URL scheme", excerpt(scheme)),
            errhint("List each one apart, as in '{https,mailto}', or give '{*}' for any."));
  }
  return schemes;
}

Format read_format(const Settings& settings, const Alphabet& alphabet) {
  return settings.is_none("format") ? Format(alphabet)
                                    : parse_format(view_of(settings["format"]), alphabet);
}

std::optional<int> fixed_length_of(const Settings& settings) {
  const Format format = read_format(settings, parse_alphabet(view_of(settings["alphabet"])));
  return format.grows() ? std::nullopt : std::optional(format.least_length());
}

[[noreturn]] void report_length_against_format(Setting setting, int length, int marks) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s is %d, but the format has %d \"#\"", setting.name(), length, marks),
          errhint("Lengths count only the symbols for \"#\" and \"*\". A format with no \"*\" "
                  "needs no length setting."));
}

Growth read_growth(const Settings& settings, const Alphabet& alphabet, const Format& format) {
  Growth growth{alphabet.size(), DatumGetInt32(settings["min_length"]),
                DatumGetInt32(settings["max_length"]), DatumGetFloat8(settings["max_fill"])};
  check_length("min_length", growth.min_length);
  check_length("max_length", growth.max_length);
  if (growth.min_length > growth.max_length) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("min_length %d is above max_length %d", growth.min_length, growth.max_length));
  }
  check_max_fill(growth.max_fill);
  if (growth.max_length < format.least_length())
    report_length_against_format("max_length", growth.max_length, format.least_length());
  growth.min_length = std::max(growth.min_length, format.least_length());
  if (!format.grows()) growth.min_length = growth.max_length = format.least_length();
  return growth;
}

std::span<const int64_t> read_occupied(Datum datum) {
  ArrayType* array = DatumGetArrayTypeP(datum);
  if (ARR_HASNULL(array)) return {};
  return {reinterpret_cast<const int64_t*>(ARR_DATA_PTR(array)), count_elements(array)};
}

text* read_alias_pattern(const Settings& settings) {
  if (settings.is_none("alias_pattern")) return nullptr;
  std::string_view pattern = view_of(settings["alias_pattern"]);

  // Options such as (?i) work only at the very start, so they go before the anchor.
  const bool has_options = pattern.starts_with("(?") && pattern.size() > 2 && is_letter(pattern[2]);
  const std::string_view options = pattern.substr(0, has_options ? pattern.find(')') + 1 : 0);
  pattern.remove_prefix(options.size());
  if (pattern.starts_with("***") || options.find_first_of("beq") != std::string_view::npos) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("alias_pattern cannot switch to another kind of regular expression"),
            errhint("Leave out the prefix *** and the options b, e and q."));
  }
  const bool may_end_in_comment = options.find('x') != std::string_view::npos;
  return cstring_to_text(psprintf("%s^(?:%s%s)$", copy_of(options).data(), copy_of(pattern).data(),
                                  may_end_in_comment ? "\n" : ""));
}

Blocks read_blocks(const Settings& settings) {
  const Blocks blocks{DatumGetInt32(settings["node"]), DatumGetInt32(settings["nodes"]),
                      DatumGetInt64(settings["block_size"])};
  check_range("nodes", blocks.nodes, 1, INT32_MAX);
  check_range("block_size", blocks.block_size, 1, INT64_MAX);
  return blocks;
}

void require_known_settings(const Settings& settings) {
  if (settings.unknown_setting == nullptr) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("space \"%s\" has the unknown setting \"%s\"", excerpt(view_of(settings["name"])),
                 settings.unknown_setting),
          errdetail("A later release of shortcode may have written it."),
          errhint("Install that release if the server lacks it, and connect again."));
}

// Copies the settings into the current memory context, except for the word lists, which spaces
// share.
Settings lasting_copy_of(const Settings& given) {
  require_known_settings(given);
  Settings copy = given;
  for_each_setting([&](Setting setting) {
    if (!given.is_set(setting)) return;
    const bool is_word_list = setting == "reserved" || setting == "blocked";
    copy.set(setting, is_word_list ? share_words(setting.name(), given[setting]).array
                                   : detoasted_copy(setting, given[setting]));
  });
  return copy;
}

}  // namespace

HistoryRule history_rule_of(const Settings& settings) {
  if (!settings.is_set("history"))
    return settings.is_set("history_table") ? HistoryRule::follow : HistoryRule::none;
  const std::string_view name = view_of(settings["history"]);
  const HistoryRule rule = name == "retire"   ? HistoryRule::retire
                           : name == "follow" ? HistoryRule::follow
                                              : HistoryRule::none;
  if (rule == HistoryRule::none && name != "none") {
    ereport(
        ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
        errmsg("history must be \"retire\", \"follow\" or \"none\", not \"%s\"", excerpt(name)));
  }
  if (rule != HistoryRule::follow && settings.is_set("history_table")) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("history \"%s\" is not supported with a history_table", excerpt(name)),
            errhint("A history_table means \"follow\". To do without it, also give "
                    "\"history_table\": null."));
  }
  return rule;
}

Config::Config(const Settings& given, int length_limit)
    : settings(lasting_copy_of(given)),
      name(TextDatumGetCString(settings["name"])),
      sequence(settings.sequence()),
      alphabet(parse_alphabet(view_of(settings["alphabet"]))),
      format(read_format(settings, alphabet)),
      has_format(!settings.is_none("format")),
      growth(read_growth(settings, alphabet, format)),
      column_limit(length_limit),
      counted_at(std::max<int64_t>(DatumGetInt64(settings["counted_at"]), 0)),
      occupied(read_occupied(settings["occupied"])),
      max_attempts(DatumGetInt32(settings["max_attempts"])),
      reserved(share_words("reserved", settings["reserved"]).list),
      blocked(share_words("blocked", settings["blocked"]).list),
      schemes(read_schemes(settings["schemes"])),
      reuse(DatumGetBool(settings["reuse"])),
      blocks(read_blocks(settings)),
      epoch(DatumGetTimestampTz(settings["epoch"])),
      key(view_of(settings["key"])),
      guard(DatumGetBool(settings["guard"])),
      history(history_rule_of(settings)),
      takes_aliases(!settings.is_set("aliases") || settings.is_true("aliases")),
      alias_pattern(read_alias_pattern(settings)) {
  growth.max_length = std::clamp(format.length_for(length_limit), 1, growth.max_length);
  check_range("max_attempts", max_attempts, 1, 1'000'000);
  if (TIMESTAMP_NOT_FINITE(epoch)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("epoch must be finite"));
  }
  check_key(key);
  if (!takes_aliases && alias_pattern != nullptr) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("alias_pattern is not supported with \"aliases\": false"),
            errhint("Give null for one of the two."));
  }
}

const char* Config::way_to_longer_codes() const {
  if (!format.grows()) return "Define another space with a longer format";
  if (format.length_for(column_limit) > growth.max_length)
    return "Raise max_length with shortcode.define_space";
  const bool is_setting_in_the_way = DatumGetInt32(settings["max_length"]) <= growth.max_length;
  return psprintf(
      "Widen the code column%s beyond %d characters with ALTER TABLE, logged in as its owner%s",
      settings.is_set("history_table") ? ", and code and moved_to in the history_table," : "",
      column_limit,
      is_setting_in_the_way ? ", and raise max_length with shortcode.define_space" : "");
}

bool Config::differs_in(Setting setting, const Config& other) const {
  // Different settings can name the same alphabet, so the symbols are compared.
  if (setting == "alphabet") return alphabet.symbols() != other.alphabet.symbols();
  // Renaming the column in a format's braces changes no code.
  if (setting == "format") {
    return format.picture() != other.format.picture() ||
           format.has_prefix() != other.format.has_prefix();
  }
  return !settings.agrees_on(setting, other.settings);
}

void fit_lengths_to_format(Settings& settings, const Settings& before, const Changes& changes) {
  const auto fixed = fixed_length_of(settings);
  for (const Setting setting : {Setting("min_length"), Setting("max_length")}) {
    const auto given = changes.value_of(setting);
    if (fixed && given && DatumGetInt32(*given) != *fixed)
      report_length_against_format(setting, DatumGetInt32(*given), *fixed);
    if (fixed) {
      settings.set(setting, Int32GetDatum(*fixed));
    } else if (!given && fixed_length_of(before)) {
      settings.set(setting, default_of(setting));
    }
  }
}

void fit_history_to_table(Settings& settings, const Settings& before, const Changes& changes) {
  if (changes.value_of("history")) return;
  if (settings.is_set("history_table")) {
    settings.set("history", text_of("follow"));
  } else if (before.is_set("history_table") && !changes.names("history")) {
    settings.set("history", text_of("none"));
  }
}

}  // namespace shortcode
