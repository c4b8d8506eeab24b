// A file as rows and columns: its separator, its header if it has one, and what its columns hold.
#pragma once

#include "core/cells.h"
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

// Takes one row of up to 64 kB, and raises no error. A quote that is never closed ends the row.
Cells take_row(Lines& lines, char separator);

// What the first rows hold in one column.
struct Contents {
  size_t filled = 0;
  size_t urls = 0;
  size_t paths = 0;  // from the root or from a host
  size_t http_statuses = 0;
  size_t with_spaces = 0;
  size_t figures = 0;  // numbers and dates

  // A few bad rows do not change what a column is.
  [[nodiscard]] bool is_mostly(size_t count) const { return 2 * count > filled; }
  [[nodiscard]] bool holds_urls() const { return is_mostly(urls); }
  [[nodiscard]] bool holds_links() const { return is_mostly(urls + paths); }
  [[nodiscard]] bool holds_statuses() const { return filled > 0 && http_statuses == filled; }
  [[nodiscard]] bool could_hold_codes() const {
    return filled > 0 && !holds_statuses() && !is_mostly(with_spaces);
  }
};

class Sheet {
 public:
  // `names` is empty for a file with no header.
  Sheet(char separator, Cells names, Lines body);

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] Cells names() const { return names_; }
  [[nodiscard]] bool has_header() const { return !names_.empty(); }

  // With no header, the width that most rows have.
  [[nodiscard]] size_t width() const { return width_; }

  // Whether the row has more cells than the header and than most rows, counting empty ones too.
  [[nodiscard]] bool has_extra_cells(const CsvRow& row) const {
    return row.cells.size() > most_cells_;
  }

  // The header, or else the position from 1: the key by which `columns` would name the column.
  [[nodiscard]] std::string_view key_of(size_t position) const;

  // Returns the positions of the columns with this header, from left to right.
  [[nodiscard]] std::span<const size_t> find(std::string_view header) const;

  [[nodiscard]] std::span<const CsvRow> first_rows() const { return first_rows_; }
  [[nodiscard]] Contents contents_of(size_t position) const;

  // Whether the column holds no bare slug. If so, whatever looks like a host at the start of a cell
  // is one.
  [[nodiscard]] bool has_hosts(size_t position) const;

  // Goes on for as long as `visit` returns true. Leaves out rows whose cells are all empty. Refuses
  // a quote that is not closed.
  void for_each_row(FunctionRef<bool(const CsvRow&)> visit) const;
  [[nodiscard]] Lines body() const { return body_; }

 private:
  char separator_;
  Cells names_;
  Lines body_;
  std::span<const CsvRow> first_rows_;
  std::span<size_t> by_name_;
  size_t width_;
  size_t most_cells_;
};

bool has_whole_url(Cells cells);

}  // namespace shortcode
