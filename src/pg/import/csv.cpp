#include "pg/import/csv.h"

#include <csv.h>

#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// In `"a", "b"`, libcsv takes the quotes around b for text, because a space comes first. This
// removes them.
std::string_view trim_cell(std::string_view bytes) {
  const std::string_view cell = trim_space(bytes, database_encoding());
  const bool is_quoted =
      bytes.starts_with(' ') && cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
  return is_quoted ? cell.substr(1, cell.size() - 2) : cell;
}

// libcsv's buffer is in a memory context, so an error at any point leaks nothing.
class Parser {
 public:
  explicit Parser(char separator, unsigned char options = 0) {
    csv_init(&state_, options);
    csv_set_delim(&state_, separator);
    csv_set_blk_size(&state_, 1U << 16U);
    csv_set_space_func(&state_, [](unsigned char) { return 0; });
    csv_set_realloc_func(&state_, [](void* old, size_t size) {
      return old == nullptr ? palloc(size) : repalloc(old, size);
    });
    csv_set_free_func(&state_, pfree);
  }

  // Gives false if strict rules are broken.
  bool feed(std::string_view text) {
    unread_ = text;
    return csv_parse(&state_, text.data(), text.size(), add_cell, end_row, this) == text.size();
  }

  // Returns false if a quote is still open. The last cell is then lost.
  bool finish() {
    csv_set_opts(&state_, CSV_STRICT | CSV_STRICT_FINI);
    return csv_fini(&state_, add_cell, end_row, this) == 0;
  }
  void free() { csv_free(&state_); }

  [[nodiscard]] bool has_row() const { return has_row_; }

  Cells take_cells() {
    has_row_ = false;
    return cells_.first(std::exchange(count_, 0));
  }

 private:
  static void add_cell(void* bytes, size_t size, void* parser) {
    auto& self = *static_cast<Parser*>(parser);
    if (self.count_ == kMaxCells) return;
    self.cells_[self.count_++] = trim_cell(self.keep({static_cast<char*>(bytes), size}));
  }

  // Most cells appear unchanged in the line, just after the previous cell, so they need no copy.
  std::string_view keep(std::string_view cell) {
    const size_t quote = unread_.starts_with('"') ? 1 : 0;
    const std::string_view in_line = unread_.substr(quote, cell.size());
    const size_t quotes = quote == 0 ? 0 : 2 + std::ranges::count(cell, '"');
    unread_.remove_prefix(std::min(cell.size() + quotes + 1, unread_.size()));
    return in_line == cell ? in_line : copy_of(cell);
  }

  static void end_row(int /*ending*/, void* parser) {
    static_cast<Parser*>(parser)->has_row_ = true;
  }

  csv_parser state_{};
  std::string_view unread_;
  std::span<std::string_view> cells_ = allocate<std::string_view>(kMaxCells);
  size_t count_ = 0;
  bool has_row_ = false;
};

[[noreturn]] void report_unclosed_quote(int64_t line) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("line %lld has a quote that is not closed", static_cast<long long>(line)),
          errhint("A cell that starts with a quote must end with one, and double any inside it."));
}

// Checks a row that spans several lines. A quote that is left open would be closed by the next
// row's quote, joining one row's code to the other's URL. The strict parser always refuses such a
// row.
void require_closed_quotes(std::string_view row, char separator, int64_t line) {
  with_scratch_memory([&] {
    Parser strict(separator, CSV_STRICT);
    if (!strict.feed(row) || !strict.finish()) report_unclosed_quote(line);
  });
}

}  // namespace

std::string_view Lines::take() {
  const auto is_ending = [](char c) { return c == '\n' || c == '\r'; };
  size_t size = std::ranges::find_if(rest, is_ending) - rest.begin();
  size += rest.substr(size).starts_with("\r\n") ? 2 : 1;
  const std::string_view line = rest.substr(0, size);
  rest.remove_prefix(line.size());
  ++number;
  return line;
}

void skip_blank_lines(Lines& lines) {
  for (Lines next = lines; !lines.rest.empty(); lines = next) {
    CHECK_FOR_INTERRUPTS();
    if (next.take().find_first_not_of(" \t,;\r\n") != std::string_view::npos) return;
  }
}

void read_csv(Lines lines, char separator, FunctionRef<bool(const CsvRow&)> visit) {
  Parser parser(separator, CSV_REPALL_NL);
  while (!lines.rest.empty()) {
    const Lines start = lines;
    while (!parser.has_row() && !lines.rest.empty()) {
      CHECK_FOR_INTERRUPTS();
      parser.feed(lines.take());
    }
    const int64_t line = start.number + 1;
    if (!parser.has_row() && !parser.finish()) report_unclosed_quote(line);
    if (lines.number > line)
      require_closed_quotes(start.rest.substr(0, start.rest.size() - lines.rest.size()), separator,
                            line);
    const Cells cells = parser.take_cells();
    if (!std::ranges::all_of(cells, &std::string_view::empty) && !visit({line, cells})) break;
  }
  parser.free();
}

Cells take_row(Lines& lines, char separator) {
  constexpr size_t kMaxBytes = 1U << 16U;
  MemoryContext caller = CurrentMemoryContext;
  std::span<std::string_view> cells;
  with_scratch_memory([&] {
    Lines ahead{lines.rest.substr(0, kMaxBytes), lines.number};
    const std::string_view first_line = lines.take().substr(0, kMaxBytes);
    const size_t bytes_ahead = ahead.rest.size();
    Parser parser(separator, CSV_REPALL_NL);
    while (!parser.has_row() && !ahead.rest.empty()) parser.feed(ahead.take());
    if (!parser.has_row() && !parser.finish()) {
      parser = Parser(separator);
      parser.feed(first_line);
      parser.finish();
    } else if (const size_t taken = bytes_ahead - ahead.rest.size(); taken > first_line.size()) {
      lines = {lines.rest.substr(taken - first_line.size()), ahead.number};
    }
    const Cells row = parser.take_cells();
    MemoryContextSwitchTo(caller);
    cells = copy_of(row);
    for (std::string_view& cell : cells) cell = copy_of(cell);
  });
  return cells;
}

}  // namespace shortcode
