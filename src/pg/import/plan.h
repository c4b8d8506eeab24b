// Deciding what each of a file's columns is, and where it goes. The argument `columns` decides
// first, and then the headers that we know. If several headers fit, their cells decide.
#pragma once

#include "pg/import/mappings.h"

namespace shortcode {

// Finds the separator and the header. If it cannot tell which column is which, it raises an error
// that lists the columns.
Sheet find_layout(std::string_view file, const Table& table, const Mappings& mappings);

struct CodeSourceColumn {
  size_t position;
  exports::Quirk quirk;
  bool has_hosts;

  [[nodiscard]] exports::ShortLink cut(std::string_view cell) const {
    return exports::cut_code(cell, quirk, has_hosts);
  }
};

// Whether the headers of link exports apply. In a list of coupons, "source" or "link" is no code.
bool is_list_of_links(Cells names, const Table& table);

// Whether both cells name one link. A short URL may have a base path before the code.
bool is_same_link(const exports::ShortLink& a, const exports::ShortLink& b);

// Where one column of the table gets its text.
struct FieldSource {
  Column column;
  Position position{};
  bool is_host = false;  // the text is the short URL's host instead
  std::optional<std::string_view> fallback{};
};

// A column that can mark a link as switched off.
struct Switch {
  size_t position;
  exports::Role role;
};

struct Plan {
  const Sheet& sheet;
  const Mappings& mappings;

  // The columns in `codes` all name the same link. Each of `second_links` names a further one.
  std::span<const CodeSourceColumn> codes{};
  std::span<const CodeSourceColumn> second_links{};
  std::optional<CodeSourceColumn> short_url{};  // read only for its host
  FieldSource url{};
  Position host{};
  Position expiry{};                      // even if the table has no column for it
  Position start{};                       // likewise
  std::span<const FieldSource> fields{};  // the scope first
  std::span<const Switch> switches{};
  std::span<const size_t> ignored{};            // neither read nor mentioned in `columns`
  std::span<const size_t> ignored_lifetimes{};  // those of them that must hold no date
  // A row is refused if it has fewer cells than least_width, or a filled cell beyond most_width.
  size_t least_width = 0;
  size_t most_width = 0;
  // The export put an apostrophe before each cell that a spreadsheet would run as a formula.
  bool guards_formulas = false;

  [[nodiscard]] bool has_codes() const { return !codes.empty() || !second_links.empty(); }
};

Plan make_plan(const Sheet& sheet, const Table& table, const Mappings& mappings);

}  // namespace shortcode
