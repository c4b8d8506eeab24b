// Finding how a file is laid out: whether it is CSV at all, its separator, and its header.
#include "pg/import/plan.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;

constexpr int kMaxRowsAboveHeader = 50;

// The tab comes first, so that it wins for a line with no separator. It cuts no URL in two.
constexpr std::array kSeparators = {'\t', ',', ';'};

[[noreturn]] void report_other_format(int64_t line, const char* format, const char* advice) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("line %lld starts %s, not CSV", static_cast<long long>(line), format),
          errhint("%s", advice));
}

void refuse_other_formats(Lines lines) {
  const std::string_view start = trim_space(lines.rest, database_encoding());
  if (start.empty())
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("the file is empty"));
  const int64_t line = lines.number + std::count(lines.rest.begin(), start.begin(), '\n') + 1;
  const std::string_view second = trim_space(start.substr(1), database_encoding());
  if (start.starts_with('{') || (start.starts_with('[') && second.find_first_of("{[\"]") == 0)) {
    report_other_format(line, "JSON",
                        "Export the links as CSV, or convert the file with jq, as "
                        "examples/imports/README.md shows.");
  }
  if (start.starts_with('<')) report_other_format(line, "HTML or XML", "Export the links as CSV.");

  for (int seen = 0; seen < kMaxRowsAboveHeader && !lines.rest.empty(); ++seen) {
    const std::string_view text = lines.take();
    for (const std::string_view opening : {"-- MySQL dump", "-- MariaDB dump", "-- phpMyAdmin",
                                           "/*!", "CREATE TABLE ", "INSERT INTO "}) {
      if (!text.starts_with(opening)) continue;
      report_other_format(
          lines.number, "an SQL dump",
          "Load it into its own kind of database, such as MySQL, and export the table "
          "as CSV, as examples/imports/README.md shows.");
    }
  }
}

// Such as "/old https://example.com/new 301".
void refuse_list_of_redirects(const Sheet& sheet) {
  for (const CsvRow& row : sheet.first_rows()) {
    const std::string_view text = row.at(0);
    const size_t space = text.find(' ');
    if (space == std::string_view::npos || text.starts_with('#')) continue;
    const bool has_target = text.find("://", space) != std::string_view::npos ||
                            text.find(" /", space) != std::string_view::npos;
    if (!has_target || sheet.width() > 1) return;
    report_other_format(row.line,
                        "a list with spaces between its columns, such as a _redirects file",
                        "Convert the file with awk, as examples/imports/README.md shows.");
  }
}

// Whether one of the names is mapped to that column, or else could be taken for it.
bool names_column(Cells names, const Table& table, Role role, const Mappings& mappings) {
  const Column& column = role == Role::code ? table.code : table.url;
  const bool has_links = is_list_of_links(names, table);
  const Mapping* mapping = mappings.to(column);
  if (mapping != nullptr && mapping->fallback) return true;
  return std::ranges::any_of(names, [&](std::string_view name) {
    if (mapping != nullptr) return exports::is_same_header(name, mapping->key);
    if (exports::is_same_header(name, column.name)) return true;
    if (role == Role::url) return exports::has_role(name, {Role::url, Role::code_or_url});
    return exports::has_role(name, {Role::coupon}) ||
           (has_links &&
            exports::has_role(name, {Role::code, Role::code_or_url, Role::second_link}));
  });
}

// 2 for a row that names all that the table needs, 1 for one that names a part, and otherwise 0.
int merit_as_header(Cells names, const Table& table, const Mappings& mappings) {
  if (has_whole_url(names)) return 0;
  const bool names_code = names_column(names, table, Role::code, mappings);
  if (!table.url) return names_code ? 2 : 0;
  return (names_code ? 1 : 0) + (names_column(names, table, Role::url, mappings) ? 1 : 0);
}

struct Split {
  char separator;
  Cells cells;
  Lines rest;
};

Split split_into_most_cells(Lines lines) {
  Split best{};
  for (const char separator : kSeparators) {
    Split split{separator, {}, lines};
    split.cells = take_row(split.rest, separator);
    if (best.separator == 0 || split.cells.size() > best.cells.size()) best = split;
  }
  return best;
}

// Returns the first of the rows with the greatest merit. The search stops once rows of links begin.
std::optional<Split> find_header(Lines lines, const Table& table, const Mappings& mappings) {
  std::optional<Split> header;
  int best = 0;
  int rows_with_urls = 0;
  size_t widest_title = 0;
  for (int seen = 0; seen < kMaxRowsAboveHeader && best < 2 && rows_with_urls < 2; ++seen) {
    skip_blank_lines(lines);
    if (lines.rest.empty()) break;
    const Split split = split_into_most_cells(lines);
    // In a list with no URLs, only its width tells a title from a row.
    const size_t width = CsvRow{0, split.cells}.width();
    const bool may_be_header = table.url || width > widest_title;
    widest_title = std::max(widest_title, width);
    if (const int merit = may_be_header ? merit_as_header(split.cells, table, mappings) : 0;
        merit > best) {
      best = merit;
      header = split;
    }
    // A title above the header may hold a URL, so it takes two such rows to end the search.
    if (has_whole_url(split.cells)) ++rows_with_urls;
    if (best == 1 && rows_with_urls > 0) break;
    lines.take();
  }
  return header;
}

// Rows above the header are titles. But sorting a sheet can put a link there.
void mention_link_above(const Split& header, Lines lines) {
  for (skip_blank_lines(lines); lines.rest.data() < header.rest.rest.data();
       skip_blank_lines(lines)) {
    const Split split = split_into_most_cells(lines);
    lines.take();
    if (!has_whole_url(split.cells)) continue;
    ereport(NOTICE,
            errmsg("ignoring line %lld, which has a URL but is above the header",
                   static_cast<long long>(lines.number)),
            errhint("If it is a link, move it below the header."));
  }
}

// Chooses the separator that puts the most URLs in cells of their own, and then the one that keeps
// them longest. In a file with no URLs, it chooses the one that gives the most columns.
Sheet read_without_header(Lines lines) {
  std::optional<Sheet> best;
  std::pair<size_t, size_t> best_score{};
  for (const char separator : kSeparators) {
    const Sheet sheet(separator, {}, lines);
    std::pair<size_t, size_t> score{};
    for (const CsvRow& row : sheet.first_rows()) {
      const auto url = std::ranges::find(row.cells, exports::Form::whole_url, exports::form_of);
      if (sheet.width() < 2 || row.width() < 2 || url == row.cells.end()) continue;
      score = {score.first + 1, score.second + url->size()};
    }
    if (score.first == 0) score.second = sheet.width();
    if (best && score <= best_score) continue;
    best = sheet;
    best_score = score;
  }
  return *best;
}

// Whether the first row is as wide as the rows below it, but looks like a header. In a file of
// links, a header has no URL or path. In a list of codes it also has no digit, and either has
// lower-case letters or stands above numbers.
bool starts_with_unknown_header(const Sheet& sheet, const Table& table) {
  const auto rows = sheet.first_rows();
  const auto is_name = [&](std::string_view cell) {
    const exports::Form form = exports::form_of(cell);
    if (form != exports::Form::bare && form != exports::Form::empty) return false;
    return table.url || std::ranges::none_of(cell, is_digit);
  };
  if (rows[0].cells.size() < sheet.width() || !std::ranges::all_of(rows[0].cells, is_name))
    return false;
  const auto has_lower = [](std::string_view cell) { return std::ranges::any_of(cell, is_lower); };
  return table.url || std::ranges::all_of(rows[0].cells, has_lower) ||
         (rows.size() > 1 && std::ranges::any_of(rows[1].cells, is_number));
}

}  // namespace

bool is_list_of_links(Cells names, const Table& table) {
  return table.url || std::ranges::any_of(names, [](std::string_view name) {
           return exports::has_role(name, {exports::Role::url});
         });
}

Sheet find_layout(std::string_view file, const Table& table, const Mappings& mappings) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  Lines lines{file.substr(file.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)};
  skip_blank_lines(lines);
  refuse_other_formats(lines);
  if (!mappings.are_positions) {
    if (const auto header = find_header(lines, table, mappings)) {
      mention_link_above(*header, lines);
      return {header->separator, header->cells, header->rest};
    }
  }

  const Sheet sheet = read_without_header(lines);
  if (mappings.are_positions) return sheet;
  refuse_list_of_redirects(sheet);
  if (starts_with_unknown_header(sheet, table)) {
    const Cells names = take_row(lines, sheet.separator());
    return {sheet.separator(), names, lines};
  }
  // A column after the URL could as well be a title, a count or the URL's end.
  if (table.url && sheet.width() == 2 && find_only_url(sheet, {}) == 1) return sheet;
  report_unclear_columns(sheet, table, mappings,
                         "the file has no header, and its cells do not say which column is which");
}

}  // namespace shortcode
