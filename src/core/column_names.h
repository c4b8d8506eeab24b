// What the name of a column suggests, in a table or in the header of an export.
#pragma once

#include "core/ascii.h"

namespace shortcode {

// How a column says whether its row is live.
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

// The headers that other shorteners' exports and people's own lists use. A header only suggests a
// column's role. The column's cells decide it, with the help of core/cells.h.
namespace exports {

enum class Role {
  url,
  code,
  coupon,       // the code, even in a list that has no URLs
  code_or_url,  // the URL if no other column is, and otherwise the code
  second_link,  // a further short link to the same URL
  host,
  created,
  start,
  expiry,

  // These can mark a link as switched off. Keep them last, because code compares with off_if_true.
  off_if_true,
  off_if_false,
  off_if_filled,
  status,
};

// How an export writes its codes, beyond what the cells show.
enum class Quirk {
  none,
  escaped,        // even a bare slug is percent-encoded
  closing_slash,  // a path from the root ends in a slash that is no part of its code
};

struct KnownHeader {
  std::string_view name;
  Role role;
  Quirk quirk = Quirk::none;
  size_t rank = 0;  // of several headers for one role, the lowest is preferred
};

// Knows the usual names of columns too.
std::optional<KnownHeader> find_known_header(std::string_view name);

bool has_role(std::string_view header, std::initializer_list<Role> roles);

// Whether the header speaks of expiring, validity, a start or an end.
bool speaks_of_lifetime(std::string_view header);

// These ignore ASCII case, white space and punctuation.
int compare_headers(std::string_view a, std::string_view b);
inline bool is_same_header(std::string_view a, std::string_view b) {
  return compare_headers(a, b) == 0;
}

}  // namespace exports

}  // namespace shortcode
