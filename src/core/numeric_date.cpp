#include "core/numeric_date.h"

#include "core/scanning.h"

namespace shortcode::exports {
namespace {

constexpr DateOrder kYearFirst = {'y', 'm', 'd'};
constexpr int kMonths = 12;

}  // namespace

std::optional<DateOrder> order_in_pattern(std::string_view pattern) {
  // A field is recognised by its first two letters: DD, MM, Mon or Month, and YY or YYYY. MI, Dy
  // and quoted text are not such fields.
  DateOrder order{};
  size_t count = 0;
  bool is_quoted = false;
  for (size_t i = 0; i + 1 < pattern.size() && count < order.size(); ++i) {
    is_quoted ^= pattern[i] == '"';
    const char letter = to_lower(pattern[i]);
    const char next = to_lower(pattern[i + 1]);
    const bool starts_field =
        (letter == next && (letter == 'd' || letter == 'm' || letter == 'y')) ||
        (letter == 'm' && next == 'o');
    if (!is_quoted && starts_field && std::ranges::count(order, letter) == 0)
      order[count++] = letter;
  }
  return count == order.size() ? std::optional(order) : std::nullopt;
}

bool NumericDate::shows_day_and_month() const {
  return !starts_with_year() &&
         (number_in(numbers[0]) > kMonths) != (number_in(numbers[1]) > kMonths);
}

std::optional<DateOrder> NumericDate::evident_order() const {
  if (starts_with_year()) return kYearFirst;
  const int first = number_in(numbers[0]);
  const int second = number_in(numbers[1]);
  if (may_start_with_short_year && second <= kMonths) return std::nullopt;
  if (first > kMonths || first == second) return kDayFirst;
  return second > kMonths ? std::optional(kMonthFirst) : std::nullopt;
}

CalendarDay NumericDate::read(DateOrder order) const {
  if (starts_with_year() && order[0] != 'y') order = kYearFirst;
  const auto field = [&](char letter) {
    return numbers[std::ranges::find(order, letter) - order.begin()];
  };
  int year = number_in(field('y'));
  if (field('y').size() <= 2) year += year < 70 ? 2000 : 1900;  // as PostgreSQL reads it
  return {year, number_in(field('m')), number_in(field('d'))};
}

std::optional<NumericDate> read_numeric_date(std::string_view text) {
  NumericDate date;
  const bool has_iso_dashes = text.size() > 5 && text[2] == '-' && text[5] == '-';
  for (size_t i = 0; i < date.numbers.size(); ++i) {
    if (i > 0 && !take_any(text, "/.- ")) return std::nullopt;
    if (i > 0) take_any(text, " ");
    date.numbers[i] = take_digits(text);
    const size_t size = date.numbers[i].size();
    const bool may_be_year = i == 0 || (i == 2 && !date.starts_with_year());
    if (size != 1 && size != 2 && (size != 4 || !may_be_year)) return std::nullopt;
  }
  // Hungarian and Korean dates end in a full stop.
  if (text == "." || text.starts_with(". ")) text.remove_prefix(1);
  date.rest = text;
  date.may_start_with_short_year = has_iso_dashes && date.numbers[2].size() == 2;
  return date;
}

bool names_month(std::string_view text) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});
  for (; text.size() >= 3; text.remove_prefix(1)) {
    if (is_among_ignoring_case(text.substr(0, 3), kNames)) return true;
  }
  return false;
}

bool looks_like_date(std::string_view text) {
  constexpr size_t kDigitsOfDayNumber = 5;
  if (read_numeric_date(text)) return true;
  if (names_month(text)) return std::ranges::any_of(text, is_digit) && !text.starts_with("http");
  return take_digits(text).size() >= kDigitsOfDayNumber;
}

}  // namespace shortcode::exports
