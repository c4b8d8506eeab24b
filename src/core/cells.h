// What a cell of an export holds: a link and the code in it, a flag, or a date.
#pragma once

#include "core/column_names.h"

namespace shortcode::exports {

enum class Form {
  empty,
  whole_url,      // https://go.example/blog/faq, or //go.example/blog/faq
  host_and_path,  // go.example/blog/faq, though a slug such as node.js/intro looks the same
  root_path,      // /blog/faq
  bare,           // blog/faq, v1.2/notes, and anything else
};

Form form_of(std::string_view cell);

struct ShortLink {
  std::string_view host;  // without a port or a user name; empty if the cell has none
  std::string_view code;
  bool is_escaped = false;
};

// Why the cell cannot be a code, or nullptr.
const char* why_no_code(std::string_view cell);

// `has_hosts` says that the cell's column holds no bare slugs. Whatever comes before the cell's
// first slash is then taken for a host.
ShortLink cut_code(std::string_view cell, Quirk quirk, bool has_hosts);

// `buffer` must be as long as the text. A % that starts no valid escape is kept.
std::string_view percent_decode(std::string_view text, std::span<char> buffer);

// Whether the cell is a status such as 301. Lists of redirects often call that column "code".
bool is_http_status(std::string_view cell);

// Such as blog/* or blog/:year, which a list of redirects means as a pattern.
bool has_wildcard(std::string_view code);

// Whether the cell is empty, or holds one of the ways in which databases write NULL.
bool is_null_cell(std::string_view cell);

bool marks_as_switched_off(Role role, std::string_view cell);

// The letters d, m and y, in the order in which a date has its day, month and year.
using DateOrder = std::array<char, 3>;
constexpr DateOrder kDayFirst = {'d', 'm', 'y'};
constexpr DateOrder kMonthFirst = {'m', 'd', 'y'};

// Returns the order of the fields in a pattern for to_timestamp, or nothing unless it has all
// three.
std::optional<DateOrder> order_in_pattern(std::string_view pattern);

struct CalendarDay {
  int year;
  int month;
  int day;
};

// Such as 1/2/2024 or 13.02.24, whose day and month may be in either order.
struct NumericDate {
  std::array<std::string_view, 3> numbers;
  std::string_view rest;                   // all that follows, such as a time
  bool may_start_with_short_year = false;  // as 26-12-31 may

  [[nodiscard]] bool starts_with_year() const { return numbers[0].size() == 4; }

  // Whether one of the first two numbers can only be the day.
  [[nodiscard]] bool shows_day_and_month() const;

  // The order that the numbers themselves show. Nothing if day and month could be swapped.
  [[nodiscard]] std::optional<DateOrder> evident_order() const;

  // A date that starts with a four-digit year is read as year, month, day, unless `order` has the
  // year first too.
  [[nodiscard]] CalendarDay read(DateOrder order) const;
};

std::optional<NumericDate> read_numeric_date(std::string_view text);

// Whether the text has an English month's name, or its first three letters.
bool names_month(std::string_view text);

// Whether the text could be a date in one of the forms that an import reads.
bool looks_like_date(std::string_view text);

}  // namespace shortcode::exports
