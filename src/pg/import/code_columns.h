// Reading codes from a column, and choosing among the columns that could hold them.
#pragma once

#include "pg/import/sheet.h"
#include "pg/store/table/table.h"

namespace shortcode {

struct CodeSourceColumn {
  size_t position;
  exports::Quirk quirk;
  bool has_hosts;

  static CodeSourceColumn at(const Sheet& sheet, size_t position);

  [[nodiscard]] exports::ShortLink cut(std::string_view cell) const {
    return exports::cut_code(cell, quirk, has_hosts);
  }
};

// Whether the headers of link exports apply. In a list of coupons, "source" or "link" is no code.
bool is_list_of_links(Cells names, const Table& table);

// Whether both cells name one link. A short URL may have a base path before the code.
bool is_same_link(const exports::ShortLink& a, const exports::ShortLink& b);

// Drops the candidates whose cells cannot be codes, and returns the rest. If none has codes, it
// drops none.
std::span<CodeSourceColumn> narrow_by_cells(const Sheet& sheet,
                                            std::span<CodeSourceColumn> candidates);

// Whether the two name the same link in most of the first rows that have both.
bool agree(const Sheet& sheet, const CodeSourceColumn& a, const CodeSourceColumn& b);

}  // namespace shortcode
