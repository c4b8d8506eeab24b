// Cutting a file's text into rows and cells, with libcsv.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// No table has as many columns. A row with more keeps only these, and so has too many.
constexpr size_t kMaxCells = 2000;

// Steps through lines that end in LF, CRLF or CR.
struct Lines {
  std::string_view rest;
  int64_t number = 0;  // of the line that was last taken, from 1

  // With its ending.
  std::string_view take();
};

// Steps over lines that hold nothing but separators and spaces.
void skip_blank_lines(Lines& lines);

using Cells = std::span<const std::string_view>;

// The position of a cell in a row.
using Position = std::optional<size_t>;

struct CsvRow {
  int64_t line;  // where it starts

  // Trimmed. They last as long as the file's text, or else the memory context of the reading.
  Cells cells;

  // Empty where the row has no such cell.
  [[nodiscard]] std::string_view at(Position position) const {
    return position && *position < cells.size() ? cells[*position] : "";
  }

  // Its cells up to the last that is not empty.
  [[nodiscard]] size_t width() const {
    size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty()) --count;
    return count;
  }
};

// Goes on for as long as `visit` returns true. Leaves out rows whose cells are all empty. Refuses a
// quote that is not closed.
void read_csv(Lines lines, char separator, FunctionRef<bool(const CsvRow&)> visit);

// Takes one row, of up to 64 kB, and refuses nothing. A quote that is never closed ends with its
// line.
Cells take_row(Lines& lines, char separator);

}  // namespace shortcode
