// Cutting a file's text into rows and cells, with libcsv.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// Steps through lines that end in LF, CRLF or CR.
struct Lines {
  std::string_view rest;
  int64_t number = 0;  // of the line that was last taken, from 1

  // With its ending.
  std::string_view take();
};

struct CsvRow {
  int64_t line;  // where it starts

  // Trimmed. They last as long as the file's text, or else the memory context of the reading.
  std::span<const std::string_view> cells;
};

// Leaves out rows whose cells are all empty. Refuses a quote that is not closed.
void read_csv(Lines lines, char separator, FunctionRef<void(const CsvRow&)> visit);

// One line alone, whatever its quotes.
std::span<const std::string_view> split_line(std::string_view line, char separator);

}  // namespace shortcode
