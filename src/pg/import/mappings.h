// The argument `columns`, which says where a file's columns go, and hints that propose one.
#pragma once

#include "pg/import/sheet.h"
#include "pg/store/table/table.h"

namespace shortcode {

// This key in `columns` stands for the host of the short URL, unless the file has such a header.
constexpr std::string_view kHostKey = "host";

struct Mapping {
  std::string_view key;                        // a header, or a position from 1
  Column column;                               // an empty Column means that the cells are ignored
  std::optional<std::string_view> fallback{};  // for a cell that is empty or absent
};

struct Mappings {
  std::span<const Mapping> entries;
  bool are_positions = false;  // the keys are positions, so the file has no header

  // nullptr if nothing is mapped to that column.
  [[nodiscard]] const Mapping* to(const Column& column) const;
};

Mappings read_mappings(const Table& table, NullableDatum columns);

// Returns `columns => '...'` as SQL, with these changes. A change replaces any entry that has the
// same key or column.
const char* write_columns_argument(const Mappings& given, std::span<const Mapping> changes);

struct Choice {
  Position code{};
  Position url{};
};

// Returns the column of whole URLs, apart from `code`, unless there are several.
Position find_only_url(const Sheet& sheet, Position code);

// A sentence for the detail of an error.
const char* describe_columns(const Sheet& sheet);

// Raises 22023, and lists the columns. The hint names a column only if no other could take its
// place. `advice` is a further sentence for the hint.
[[noreturn]] void report_unclear_columns(const Sheet& sheet, const Table& table,
                                         const Mappings& given, const char* message,
                                         Choice known = {}, const char* advice = "");

}  // namespace shortcode
