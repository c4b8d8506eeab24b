// A space's settings, checked and made ready for use.
#pragma once

#include "core/growth.h"
#include "core/numbering.h"
#include "core/words.h"
#include "pg/settings/settings.h"

namespace shortcode {

struct Config {
  // Refuses settings that make no sense. `length_limit` is the longest code that the column takes.
  Config(const Settings& given, int length_limit);

  [[nodiscard]] bool differs_in(Setting setting, const Config& other) const;

  Settings settings;
  const char* name;
  Oid sequence;
  Alphabet alphabet;
  Growth growth;
  int64_t counted_at;
  std::span<const int64_t> occupied;
  int max_attempts;
  WordList reserved;
  WordList blocked;
  std::span<std::string_view> schemes;
  bool reuse;
  Blocks blocks;
  TimestampTz epoch;
  std::string_view key;
  bool guard;
  text* alias_pattern;  // anchored at both ends; nullptr if there is none
};

}  // namespace shortcode
