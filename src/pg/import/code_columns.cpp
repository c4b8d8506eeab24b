#include "pg/import/code_columns.h"

#include "pg/support/memory.h"

namespace shortcode {

CodeSourceColumn CodeSourceColumn::at(const Sheet& sheet, size_t position) {
  const auto known = exports::find_known_header(sheet.key_of(position));
  return {position, known ? known->quirk : exports::Quirk::none, sheet.has_hosts(position)};
}

bool is_list_of_links(Cells names, const Table& table) {
  return table.url || std::ranges::any_of(names, [](std::string_view name) {
           return exports::has_role(name, {exports::Role::url});
         });
}

bool is_same_link(const exports::ShortLink& a, const exports::ShortLink& b) {
  if (a.code == b.code) return true;
  const auto decoded = [](const exports::ShortLink& link) {
    return link.is_escaped ? exports::percent_decode(link.code, allocate<char>(link.code.size()))
                           : link.code;
  };
  const auto ends_in = [&](const exports::ShortLink& whole, const exports::ShortLink& end) {
    const std::string_view path = decoded(whole);
    const std::string_view code = decoded(end);
    return path == code || (!whole.host.empty() && end.host.empty() && path.ends_with(code) &&
                            path[path.size() - code.size() - 1] == '/');
  };
  return ends_in(a, b) || ends_in(b, a);
}

std::span<CodeSourceColumn> narrow_by_cells(const Sheet& sheet,
                                            std::span<CodeSourceColumn> candidates) {
  // A column that is empty in the first rows stays a candidate, because later rows may fill it.
  const auto is_out = [&](const CodeSourceColumn& candidate) {
    const Contents contents = sheet.contents_of(candidate.position);
    return contents.filled > 0 && !contents.could_hold_codes();
  };
  const auto has_codes = [&](const CodeSourceColumn& candidate) {
    return sheet.contents_of(candidate.position).could_hold_codes();
  };
  if (std::ranges::none_of(candidates, has_codes)) return candidates;
  return {candidates.begin(), std::remove_if(candidates.begin(), candidates.end(), is_out)};
}

bool agree(const Sheet& sheet, const CodeSourceColumn& a, const CodeSourceColumn& b) {
  size_t compared = 0;
  size_t alike = 0;
  for (const CsvRow& row : sheet.first_rows()) {
    if (row.at(a.position).empty() || row.at(b.position).empty()) continue;
    ++compared;
    if (is_same_link(a.cut(row.at(a.position)), b.cut(row.at(b.position)))) ++alike;
  }
  // A majority is enough, because a row in which the two differ is later refused on its own.
  if (compared > 0) return 2 * alike > compared;
  // Where no row has both, only a short URL or a path can stand in for a missing code.
  const Contents other = sheet.contents_of(b.position);
  return other.filled == 0 || sheet.contents_of(a.position).filled == 0 || other.holds_links();
}

}  // namespace shortcode
