// Cutting a file's text into rows and cells, with libcsv. COPY's reader would not do: it takes any
// quote for an opening one, so two rows with 5" and 7" in them silently become one.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// No table can have this many columns. A row with more cells is cut here, and is still too wide to
// pass.
constexpr size_t kMaxCells = 2000;

// Steps through lines that end in LF, CRLF or CR.
struct Lines {
  std::string_view rest;
  int64_t number = 0;  // of the line that was last taken, from 1

  // Returns the next line with its line ending.
  std::string_view take();
};

// Steps over lines that hold nothing but separators and spaces.
void skip_blank_lines(Lines& lines);

using Cells = std::span<const std::string_view>;

// The position of a cell in a row.
using Position = std::optional<size_t>;

struct CsvRow {
  int64_t line;  // where it starts

  // The cells are trimmed. Each points into the file's text, or into the memory context in which
  // the row was read.
  Cells cells;
  bool has_text_after_quote = false;  // as in `"Best" offer`, so its cells may be cut wrongly

  // Empty where the row has no such cell.
  [[nodiscard]] std::string_view at(Position position) const {
    return position && *position < cells.size() ? cells[*position] : "";
  }

  // The number of cells up to the last one that is not empty.
  [[nodiscard]] size_t width() const {
    size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty()) --count;
    return count;
  }
};

// Goes on for as long as `visit` returns true. Leaves out rows whose cells are all empty. Refuses a
// quote that is not closed.
void read_csv(Lines lines, char separator, FunctionRef<bool(const CsvRow&)> visit);

// Takes one row of up to 64 kB, and raises no error. A quote that is never closed ends the row.
Cells take_row(Lines& lines, char separator);

}  // namespace shortcode
