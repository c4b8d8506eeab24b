// The usual names of the columns that say whether a row is live.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace shortcode {

enum class Meaning : uint8_t { expiry, start, dead_since, dead_if_true, dead_if_false };

struct ColumnName {
  std::string_view name;
  Meaning meaning;
};

// In order of preference.
std::span<const ColumnName> usual_column_names();

// Ignores ASCII case, white space, punctuation and a leading "is". Returns nullptr for any other
// name.
const ColumnName* find_usual_column_name(std::string_view name);

}  // namespace shortcode
