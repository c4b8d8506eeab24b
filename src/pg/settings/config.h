// A space's settings, checked and made ready for use.
#pragma once

#include "core/format.h"
#include "core/growth.h"
#include "core/numbering.h"
#include "pg/settings/settings.h"

namespace shortcode {

// What becomes of a code whose row is deleted or given another code.
enum class HistoryRule : uint8_t { none, retire, follow };
HistoryRule history_rule_of(const Settings& settings);

struct Config {
  // Refuses settings that make no sense. `length_limit` is the longest code that the column takes.
  Config(const Settings& given, int length_limit);

  [[nodiscard]] bool differs_in(Setting setting, const Config& other) const;

  [[nodiscard]] bool has_history() const { return history != HistoryRule::none; }

  // These two return advice for the hints of errors.
  [[nodiscard]] const char* way_to_free_codes() const {
    return has_history() ? "delete rows, and then their entries in the history, to free their codes"
                         : "delete rows to free their codes";
  }
  [[nodiscard]] const char* way_to_longer_codes() const;

  Settings settings;
  const char* name;
  Oid sequence;
  Alphabet alphabet;
  Format format;  // "*" if there is none
  bool has_format;
  // Set by the strategy if it avoids codes that a spreadsheet would read as numbers or dates.
  bool shuns_spreadsheet_values = false;
  Growth growth;
  int column_limit;  // the longest code that the column takes
  int64_t counted_at;
  std::span<const int64_t> occupied;
  int max_attempts;
  const WordList& reserved;
  const WordList& blocked;
  std::span<std::string_view> schemes;
  bool reuse;
  Blocks blocks;
  TimestampTz epoch;
  std::string_view key;
  bool guard;
  HistoryRule history;
  bool takes_aliases;
  text* alias_pattern;  // anchored at both ends; nullptr if there is none
};

// Sets min_length and max_length from a format that has no "*". `settings` is `before` with
// `changes` applied.
void fit_lengths_to_format(Settings& settings, const Settings& before, const Changes& changes);

// Sets `history` as the changes to history_table imply. The arguments are the same.
void fit_history_to_table(Settings& settings, const Settings& before, const Changes& changes);

}  // namespace shortcode
