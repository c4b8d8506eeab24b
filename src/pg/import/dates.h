// Reading dates as exports and spreadsheets write them.
#pragma once

#include "core/cells.h"
#include "pg/store/table/column.h"

namespace shortcode {

class DateReader {
 public:
  // `format` is a pattern for to_timestamp, "spreadsheet", or empty.
  explicit DateReader(std::string_view format)
      : reads_day_numbers_(equal_ignoring_case(format, "spreadsheet")),
        format_(reads_day_numbers_ ? "" : format),
        order_(exports::order_in_pattern(format_)) {}

  // Whether the cell's day and month could be swapped. Such a date fails the whole import, and not
  // just its row.
  [[nodiscard]] bool is_ambiguous(std::string_view cell) const;

  // Reads the whole cell, or refuses it. A date with no zone is in the zone of the TimeZone GUC.
  [[nodiscard]] TimestampTz read(std::string_view cell) const;

  // The same, but a date with no time gives the end of that day.
  [[nodiscard]] TimestampTz read_end(std::string_view cell) const;

 private:
  [[nodiscard]] Datum read_without_pattern(std::string_view cell) const;
  [[nodiscard]] Datum read_by_pattern(std::string_view cell) const;

  bool reads_day_numbers_;
  std::string_view format_;
  std::optional<exports::DateOrder> order_;
};

// Converts a time to the column's type, which may be less precise.
Datum cast_time(Datum time, Oid type, const Column& column);

}  // namespace shortcode
