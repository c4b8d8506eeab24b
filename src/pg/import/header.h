// Finding a file's header, and deciding where each of its columns goes.
#pragma once

#include "core/exports.h"
#include "pg/import/csv.h"
#include "pg/store/table/table.h"

namespace shortcode {

// The position of a cell in a row.
using Cell = std::optional<size_t>;

struct CodeCell {
  size_t position;
  exports::Role role;
};

struct FieldCell {
  Cell position;  // nothing for the short URL's host
  Field field;
  Oid base_type;
};

struct Header {
  char separator;
  Lines body;
  std::span<const std::string_view> names;

  Cell url{};
  std::optional<CodeCell> code{};
  std::span<const size_t> short_urls{};
  Cell host{};
  Cell expiry{};                        // even if the table has no column for it
  std::span<const FieldCell> fields{};  // the scope first
  bool guards_formulas{};  // a cell that a spreadsheet would run starts with an apostrophe

  [[nodiscard]] bool has_codes() const { return code || !short_urls.empty(); }
};

// `columns` is a JSON object from headers to column names, or NULL. Names the ignored headers.
Header read_header(std::string_view file, const Table& table, NullableDatum columns);

}  // namespace shortcode
