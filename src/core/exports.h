// What other shorteners' exports call their columns, and how they write a code.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace shortcode::exports {

enum class Role {
  url,
  code,
  escaped_code,  // percent-encoded
  path,          // between slashes
  short_url,
  host,
  created,
  expiry,
};

struct KnownHeader {
  std::string_view name;
  Role role;
};

// Where a file has two that would do, the earlier one here is meant.
std::span<const KnownHeader> known_headers();

// These ignore ASCII case, white space and punctuation.
int compare_headers(std::string_view a, std::string_view b);
inline bool is_same_header(std::string_view a, std::string_view b) {
  return compare_headers(a, b) == 0;
}

struct ShortLink {
  std::string_view host;  // empty if the cell has none
  std::string_view code;
  bool is_escaped;
};

ShortLink cut_code(std::string_view cell, Role role);

// `buffer` is as long as the text. A % that starts no escape stays.
std::string_view percent_decode(std::string_view text, std::span<char> buffer);

// Such as 2.22E+08, which is all that a spreadsheet leaves of the code 2223e5.
bool is_spreadsheet_number(std::string_view code);

// A date such as 1/2/2024 or 13.02.24, whose day and month may be in either order.
struct NumericDate {
  int first;
  int second;
  int year;
  std::string_view time;  // all that follows

  [[nodiscard]] bool is_ambiguous() const { return first != second && first <= 12 && second <= 12; }
  [[nodiscard]] int month() const { return first > 12 ? second : first; }
  [[nodiscard]] int day() const { return first > 12 ? first : second; }
};

std::optional<NumericDate> read_numeric_date(std::string_view text);

}  // namespace shortcode::exports
