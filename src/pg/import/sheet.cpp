#include "pg/import/sheet.h"

#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Form;

constexpr size_t kFirstRows = 200;

std::span<const CsvRow> take_first_rows(Lines lines, char separator) {
  const auto rows = allocate<CsvRow>(kFirstRows);
  size_t count = 0;
  while (count < rows.size() && !lines.rest.empty()) {
    CHECK_FOR_INTERRUPTS();
    skip_blank_lines(lines);
    if (lines.rest.empty()) break;
    const int64_t line = lines.number + 1;
    rows[count++] = {line, take_row(lines, separator)};
  }
  return rows.first(count);
}

// Returns the most common width. In a tie the smaller wins, because a separator inside a URL widens
// its row.
size_t usual(std::span<const CsvRow> rows, size_t (*width_of)(const CsvRow&)) {
  const auto popularity = [&](const CsvRow& row) {
    return std::pair(std::ranges::count(rows, width_of(row), width_of),
                     -static_cast<int64_t>(width_of(row)));
  };
  return rows.empty() ? 0 : width_of(std::ranges::max(rows, {}, popularity));
}

std::string_view host_in(std::string_view cell) {
  return exports::cut_code(cell, exports::Quirk::none, true).host;
}

}  // namespace

Sheet::Sheet(char separator, Cells names, Lines body)
    : separator_(separator),
      names_(names),
      body_(body),
      first_rows_(take_first_rows(body, separator)),
      by_name_(allocate<size_t>(names.size())),
      width_(has_header() ? names.size()
                          : usual(first_rows_, [](const CsvRow& row) { return row.width(); })),
      most_cells_(std::max(
          width_, usual(first_rows_, [](const CsvRow& row) { return row.cells.size(); }))) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, [&](size_t a, size_t b) {
    return std::pair(exports::compare_headers(names[a], names[b]), a) < std::pair(0, b);
  });
}

std::string_view Sheet::key_of(size_t position) const {
  return has_header() ? names_[position] : psprintf("%zu", position + 1);
}

std::span<const size_t> Sheet::find(std::string_view header) const {
  const auto precedes = [](auto a, auto b) { return exports::compare_headers(a, b) < 0; };
  const auto name = [&](size_t position) { return names_[position]; };
  return {std::ranges::lower_bound(by_name_, header, precedes, name),
          std::ranges::upper_bound(by_name_, header, precedes, name)};
}

Contents Sheet::contents_of(size_t position) const {
  Contents contents;
  for (const CsvRow& row : first_rows_) {
    const std::string_view cell = row.at(position);
    const Form form = exports::form_of(cell);
    if (form == Form::empty) continue;
    ++contents.filled;
    if (form == Form::root_path || form == Form::host_and_path) ++contents.paths;
    if (exports::is_http_status(cell)) ++contents.http_statuses;
    if (cell.find(' ') != std::string_view::npos) ++contents.with_spaces;
    if (form == Form::whole_url) ++contents.urls;
    if (is_number(cell) || exports::read_numeric_date(cell)) ++contents.figures;
  }
  return contents;
}

bool Sheet::has_hosts(size_t position) const {
  // A cell that is just one of the column's hosts is the link to that host's root, and not a slug.
  const auto is_known_host = [&](std::string_view cell) {
    return std::ranges::any_of(first_rows_, [&](const CsvRow& row) {
      const Form form = exports::form_of(row.at(position));
      return (form == Form::host_and_path || form == Form::whole_url) &&
             equal_ignoring_case(host_in(row.at(position)), cell);
    });
  };
  const bool has_urls = std::ranges::any_of(first_rows_, &has_whole_url, &CsvRow::cells);
  // A footer such as "Total,12" does not count as a slug. It has no URL, so it will be refused.
  const auto is_footer = [&](const CsvRow& row) {
    const auto is_text = [](std::string_view cell) { return !std::ranges::all_of(cell, is_digit); };
    return has_urls && std::ranges::count_if(row.cells, is_text) <= 1 && !has_whole_url(row.cells);
  };
  bool has_bare_slug = false;
  with_scratch_memory([&] {
    for_each_row([&](const CsvRow& row) {
      const std::string_view cell = row.at(position);
      has_bare_slug = exports::form_of(cell) == Form::bare &&
                      exports::why_no_code(cell) == nullptr && !is_footer(row) &&
                      !is_known_host(cell);
      return !has_bare_slug;
    });
  });
  return !has_bare_slug;
}

bool has_whole_url(Cells cells) {
  return std::ranges::count(cells, Form::whole_url, exports::form_of) > 0;
}

}  // namespace shortcode
