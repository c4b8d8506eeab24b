// What an import makes of any text as a header, a short link or a date.
#include <vector>

#include "core/cells.h"
#include "core/column_names.h"
#include "support.h"

namespace shortcode::exports {
namespace {

void check_header(std::string_view header) {
  const auto known = find_known_header(header);
  const auto in_lower_case = find_known_header(lowered(header));
  REQUIRE(known.has_value() == in_lower_case.has_value());
  REQUIRE(known || find_usual_column_name(header) == nullptr);
  if (known) REQUIRE(known->rank == in_lower_case->rank && has_role(known->name, {known->role}));
  if (speaks_of_lifetime(lowered(header))) REQUIRE(speaks_of_lifetime(header));

  const std::string_view left = header.substr(0, header.size() / 2);
  const std::string_view right = header.substr(left.size());
  REQUIRE((compare_headers(left, right) < 0) == (compare_headers(right, left) > 0));
  if (is_null_cell(header)) REQUIRE(!marks_as_switched_off(Role::off_if_filled, header));
}

void check_link(std::string_view cell, bool has_hosts) {
  const ShortLink link = cut_code(cell, Quirk::none, has_hosts);
  if (form_of(cell) == Form::bare && !has_hosts) REQUIRE(link.code == cell && link.host.empty());
  REQUIRE(link.host.find_first_of("/@") == std::string_view::npos);
  REQUIRE(link.code.starts_with(cut_code(cell, Quirk::closing_slash, has_hosts).code));

  // A cell that is not refused loses nothing at its end but a lone ? or #.
  if (why_no_code(cell) == nullptr) {
    const bool has_lone_mark = link.is_escaped && (cell.ends_with('?') || cell.ends_with('#'));
    REQUIRE(cell.substr(0, cell.size() - (has_lone_mark ? 1 : 0)).ends_with(link.code));
  }

  std::vector<char> buffer(link.code.size());
  const std::string_view decoded = percent_decode(link.code, buffer);
  REQUIRE(decoded == link.code || link.code.find('%') != std::string_view::npos);
}

void check_date(std::string_view text) {
  const auto date = read_numeric_date(text);
  REQUIRE(looks_like_date(text) || !date);
  if (const auto order = order_in_pattern(text))
    REQUIRE(std::ranges::is_permutation(*order, kDayFirst));
  if (!date) return;
  REQUIRE(text.ends_with(date->rest));
  const CalendarDay one = date->read(kDayFirst);
  const CalendarDay other = date->read(kMonthFirst);
  // No order is evident while the other one gives another day that exists.
  if (one.month <= 12 && other.month <= 12 && one.day != other.day) REQUIRE(!date->evident_order());
}

}  // namespace
}  // namespace shortcode::exports

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = shortcode::as_text(data, size);
  shortcode::exports::check_header(text);
  shortcode::exports::check_link(text, false);
  shortcode::exports::check_link(text, true);
  shortcode::exports::check_date(text);
  return 0;
}
