// Reading dates as exports and spreadsheets write them.
#pragma once

#include "core/numeric_date.h"
#include "pg/store/table/column.h"

namespace shortcode {

class DateReader {
 public:
  // `format` is a pattern for to_timestamp, or empty.
  explicit DateReader(std::string_view format)
      : format_(format), order_(exports::order_in_pattern(format)) {}

  // Whether the cell's day and month could be swapped. Such a date fails the whole import, and not
  // just its row.
  [[nodiscard]] bool is_ambiguous(std::string_view cell) const;

  // Reads the whole cell as a timestamptz, or refuses it. A date with no zone is in the session's.
  [[nodiscard]] Datum read(std::string_view cell) const;

 private:
  // Whether the cell can be read without the pattern, given only the order of its fields.
  [[nodiscard]] bool shows_its_fields(std::string_view cell) const;
  [[nodiscard]] Datum read_without_pattern(std::string_view cell) const;
  [[nodiscard]] Datum read_by_pattern(std::string_view cell) const;

  std::string_view format_;
  std::optional<exports::DateOrder> order_;
};

// Converts a timestamptz to the column's type, which may be less precise.
Datum cast_time(Datum time, const Column& column);

}  // namespace shortcode
