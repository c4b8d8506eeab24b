#include "core/cells.h"

#include "core/url.h"

namespace shortcode::exports {
namespace {

constexpr DateOrder kYearFirst = {'y', 'm', 'd'};
constexpr int kMonths = 12;

// A host name must end in a top-level domain or be an IPv4 address, so that v1.2 is not one.
bool is_host_name(std::string_view text) {
  const AuthorityParts parts = split_authority(text);
  const std::string_view host = parts.host;
  const auto is_any_letter = [](char c) { return is_letter(c) || to_byte(c) >= 0x80; };
  const auto fits = [&](char c) { return is_any_letter(c) || is_digit(c) || c == '-' || c == '.'; };
  if (!parts.user.empty() || !std::ranges::all_of(parts.port, is_digit) || host.starts_with('.') ||
      !std::ranges::all_of(host, fits)) {
    return false;
  }
  const size_t dots = std::ranges::count(host, '.');
  if (dots == 0) return equal_ignoring_case(host, "localhost");
  const std::string_view last = host.substr(host.rfind('.') + 1);
  if (is_number(last)) return dots == 3 && std::ranges::none_of(host, is_letter);
  return last.size() >= 2 && (last.starts_with("xn--") || std::ranges::all_of(last, is_any_letter));
}

ShortLink link_of(std::string_view authority, std::string_view rest) {
  std::string_view path = rest.substr(0, rest.find_first_of("?#"));
  take_any(path, "/");
  return {split_authority(authority).host, path, true};
}

// Such as 2.22E+08, which is what a spreadsheet makes of the code 2223e5.
bool is_spreadsheet_number(std::string_view code) {
  if (take_digits(code).size() != 1) return false;
  const bool has_fraction = take_any(code, ".,");
  if (has_fraction && take_digits(code).empty()) return false;
  // A code such as 1e-05 may be deliberate, so "e-" counts only after a fraction.
  const bool is_plain_code = !has_fraction && code.starts_with("e-");
  return !is_plain_code && take_any(code, "Ee") && take_any(code, "+-") &&
         take_digits(code).size() >= 2 && code.empty();
}

using Words = std::initializer_list<std::string_view>;

bool says_no(std::string_view cell) {
  return is_among_ignoring_case(cell, Words{"0", "f", "false", "n", "no", "off"});
}

bool says_yes(std::string_view cell) {
  return is_among_ignoring_case(cell,
                                Words{"1", "t", "true", "y", "yes", "on", "active", "enabled"});
}

bool says_dead(std::string_view cell) {
  return is_among_ignoring_case(
      cell, Words{"disabled", "inactive", "deactivated", "paused", "suspended", "banned", "blocked",
                  "deleted", "trash", "trashed", "draft", "expired", "revoked", "canceled",
                  "cancelled", "redeemed", "used"});
}

}  // namespace

Form form_of(std::string_view cell) {
  const size_t slash = cell.find('/');
  if (slash == std::string_view::npos) return cell.empty() ? Form::empty : Form::bare;
  if (slash == 0)
    return cell.starts_with("//") && cell.find_first_not_of('/') == 2 ? Form::whole_url
                                                                      : Form::root_path;
  if (!split_url(cell).authority.empty()) return Form::whole_url;
  return is_host_name(cell.substr(0, slash)) ? Form::host_and_path : Form::bare;
}

ShortLink cut_code(std::string_view cell, Quirk quirk, bool has_hosts) {
  const Form form = form_of(cell);
  if (form == Form::root_path) {
    ShortLink link = link_of({}, cell);
    if (quirk == Quirk::closing_slash && link.code.ends_with('/')) link.code.remove_suffix(1);
    return link;
  }
  if (form == Form::whole_url) cell.remove_prefix(cell.find("//") + 2);
  if (form != Form::whole_url && !has_hosts) return {{}, cell, quirk == Quirk::escaped};
  const size_t slash = std::min(cell.find_first_of("/?#"), cell.size());
  return link_of(cell.substr(0, slash), cell.substr(slash));
}

std::string_view percent_decode(std::string_view text, std::span<char> buffer) {
  size_t size = 0;
  while (!text.empty()) {
    const auto escaped = take_percent_escape(text);
    buffer[size++] = escaped ? static_cast<char>(*escaped) : text.front();
    if (!escaped) text.remove_prefix(1);
  }
  return {buffer.data(), size};
}

const char* why_no_code(std::string_view cell) {
  if (equal_ignoring_case(cell, "null") || cell == "\\N") return "stands for a missing value";
  if (cell.starts_with('#') || cell.starts_with("Err:5")) return "looks like a spreadsheet's error";
  if (cell.starts_with("=\"")) return "is a spreadsheet's formula; export its value";
  if (is_spreadsheet_number(cell)) return "is what a spreadsheet made of a code; export it again";
  const auto mark = std::ranges::find_if(cell, [](char c) { return c == '?' || c == '#'; });
  return cell.end() - mark > 1 ? "has a query or a fragment, which no code can match" : nullptr;
}

bool is_http_status(std::string_view cell) {
  if (cell.size() != 3 || !is_number(cell)) return false;
  const int number = number_in(cell);
  return (number >= 301 && number <= 308) || number == 200 || number == 404 || number == 410;
}

bool has_wildcard(std::string_view code) {
  return code.find('*') != std::string_view::npos || code.starts_with(':') ||
         code.find("/:") != std::string_view::npos;
}

bool is_null_cell(std::string_view cell) {
  return cell.empty() || equal_ignoring_case(cell, "null") || cell == "\\N" ||
         cell.starts_with("0000-00-00");
}

bool marks_as_switched_off(Role role, std::string_view cell) {
  if (is_null_cell(cell)) return false;
  if (role == Role::status) return says_dead(cell) || says_no(cell);
  // A flag that we cannot read, such as a German spreadsheet's FALSCH, never counts as live.
  if (role == Role::off_if_false) return !says_yes(cell);
  return role == Role::off_if_filled || !says_no(cell);
}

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
