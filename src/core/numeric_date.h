// Dates such as 1/2/2024 or 13.02.24, whose day and month may be in either order.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace shortcode::exports {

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
