#include "pg/import/layout.h"

#include "pg/import/guesses.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;

constexpr int kMaxRowsAboveHeader = 50;

// A line with no separator gets the first, which cuts no URL in two.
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
    report_other_format(
        line, "JSON",
        "Export the links as CSV, or convert the file with jq, as the manual's page "
        "on importing shows.");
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
          "as CSV, as the manual's page on importing shows.");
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
                        "Convert the file with awk, as the manual's page on importing shows.");
  }
}

bool has_whole_url(Cells cells) {
  return std::ranges::count(cells, exports::Form::whole_url, exports::form_of) > 0;
}

// Whether one of the names is mapped to that column, or else could be taken for it.
bool names_column(Cells names, const Column& column, Role role, const Mappings& mappings) {
  const Mapping* mapping = mappings.to(column);
  if (mapping != nullptr && mapping->fallback) return true;
  return std::ranges::any_of(names, [&](std::string_view name) {
    if (mapping != nullptr) return exports::is_same_header(name, mapping->key);
    const exports::KnownHeader* known = exports::find_known_header(name);
    return exports::is_same_header(name, column.name) ||
           (known != nullptr && (known->role == role || known->role == Role::code_or_url ||
                                 (known->role == Role::second_link && role == Role::code)));
  });
}

// 2 for a row that names all that the table needs, 1 for one that names a part, and otherwise 0.
int merit_as_header(Cells names, const Table& table, const Mappings& mappings) {
  if (has_whole_url(names)) return 0;
  const bool names_code = names_column(names, table.code, Role::code, mappings);
  if (!table.url) return names_code ? 2 : 0;
  return (names_code ? 1 : 0) + (names_column(names, table.url, Role::url, mappings) ? 1 : 0);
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

// The first row of the greatest merit, unless links come before it.
std::optional<Split> find_header(Lines lines, const Table& table, const Mappings& mappings) {
  std::optional<Split> header;
  int best = 0;
  int rows_with_urls = 0;
  for (int seen = 0; seen < kMaxRowsAboveHeader && best < 2 && rows_with_urls < 2; ++seen) {
    skip_blank_lines(lines);
    if (lines.rest.empty()) break;
    const Split split = split_into_most_cells(lines);
    if (const int merit = merit_as_header(split.cells, table, mappings); merit > best) {
      best = merit;
      header = split;
    }
    // A title may hold one URL. A list with no URLs has no such sign of where its rows begin.
    if (has_whole_url(split.cells)) ++rows_with_urls;
    if (best == 1 && rows_with_urls > 0) break;
    lines.take();
  }
  return header;
}

// The separator that leaves most URLs whole in cells of their own, and else gives most columns.
Sheet read_without_header(Lines lines) {
  std::optional<Sheet> best;
  std::pair<size_t, size_t> best_score{};
  for (const char separator : kSeparators) {
    const Sheet sheet(separator, {}, lines);
    const auto is_split = [&](const CsvRow& row) {
      return sheet.width() > 1 && row.width() > 1 && has_whole_url(row.cells);
    };
    const size_t rows = std::ranges::count_if(sheet.first_rows(), is_split);
    const std::pair score(rows, rows > 0 ? 0 : sheet.width());
    if (best && score <= best_score) continue;
    best = sheet;
    best_score = score;
  }
  return *best;
}

// A first row that is unlike those below it. Where the rows hold URLs, it has none. In a list of
// codes, it has no digit, and is not in capitals.
bool starts_with_unknown_header(const Sheet& sheet, const Table& table) {
  const Cells first = sheet.first_rows().front().cells;
  if (table.url) return !has_whole_url(first);
  const auto reads_as_word = [](std::string_view cell) {
    return std::ranges::none_of(cell, is_digit) && std::ranges::any_of(cell, is_lower);
  };
  return std::ranges::all_of(first, reads_as_word);
}

bool has_just_codes_and_urls(const Sheet& sheet) {
  return sheet.width() == 2 &&
         sheet.contents_of(0).holds_urls() != sheet.contents_of(1).holds_urls();
}

}  // namespace

Sheet find_layout(std::string_view file, const Table& table, const Mappings& mappings) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  Lines lines{file.substr(file.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)};
  skip_blank_lines(lines);
  refuse_other_formats(lines);
  if (!mappings.are_positions) {
    if (const auto header = find_header(lines, table, mappings))
      return {header->separator, header->cells, header->rest};
  }

  const Sheet sheet = read_without_header(lines);
  if (mappings.are_positions) return sheet;
  refuse_list_of_redirects(sheet);
  if (starts_with_unknown_header(sheet, table)) {
    const Cells names = take_row(lines, sheet.separator());
    return {sheet.separator(), names, lines};
  }
  if (table.url && has_just_codes_and_urls(sheet)) return sheet;
  report_unclear_columns(sheet, table, mappings,
                         "the file has no header, and its cells do not say which column is which");
}

}  // namespace shortcode
