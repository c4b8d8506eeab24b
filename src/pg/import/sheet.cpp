#include "pg/import/sheet.h"

#include <csv.h>

#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Form;

// Cuts text into cells with libcsv. COPY's reader would not do: it takes any quote for an opening
// one, so two rows with 5" and 7" in them silently become one.
//
// libcsv's buffer is in a memory context, so an error at any point leaks nothing.
class Parser {
 public:
  explicit Parser(char separator) : cell_ends_{separator, '\r', '\n'} {
    csv_init(&state_, kStrict);
    csv_set_delim(&state_, separator);
    csv_set_blk_size(&state_, 1U << 16U);
    csv_set_realloc_func(&state_, [](void* old, size_t size) {
      return old == nullptr ? palloc(size) : repalloc(old, size);
    });
    csv_set_free_func(&state_, pfree);
  }

  // The strict parser stops at a quote inside a bare cell, which is just text, and at text after a
  // closing quote. Returns false if such text follows a cell that began on an earlier line. Then a
  // quote was probably left open, and this line's first quote has closed it.
  bool feed(std::string_view line) {
    const bool continues_cell = std::exchange(is_in_row_, true);
    const size_t open_cell = count_;
    bool is_sound = true;
    unread_ = line;
    while (!(line = line.substr(parse(line))).empty()) {
      CHECK_FOR_INTERRUPTS();
      const size_t size =
          std::min(line.find_first_of(cell_ends_.data(), 0, cell_ends_.size()), line.size());
      if (state_.quoted == 0) {
        csv_set_opts(&state_, CSV_REPALL_NL);
        parse(line.substr(0, size));
        csv_set_opts(&state_, kStrict);
      } else if (!trim_space(line.substr(0, size), database_encoding()).empty()) {
        text_after_quote_ = line.substr(0, size);
        has_text_after_quote_ = true;
        if (continues_cell && count_ == open_cell) is_sound = false;
      }
      line.remove_prefix(size);
    }
    return is_sound;
  }

  // Returns false if a quote is still open. The last cell is then lost.
  bool finish() { return csv_fini(&state_, add_cell, end_row, this) == 0; }
  void free() { csv_free(&state_); }

  [[nodiscard]] bool has_row() const { return has_row_; }

  CsvRow take_row(int64_t line) {
    has_row_ = is_in_row_ = false;
    return {line, cells_.first(std::exchange(count_, 0)),
            std::exchange(has_text_after_quote_, false)};
  }

 private:
  static constexpr unsigned char kStrict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  size_t parse(std::string_view text) {
    return csv_parse(&state_, text.data(), text.size(), add_cell, end_row, this);
  }

  static void add_cell(void* bytes, size_t size, void* parser) {
    auto& self = *static_cast<Parser*>(parser);
    const std::string_view after = std::exchange(self.text_after_quote_, {});
    if (self.count_ == kMaxCells) return;
    std::string_view cell = self.keep({static_cast<char*>(bytes), size});
    if (!after.empty()) cell = psprintf("\"%s\"%s", copy_of(cell).data(), copy_of(after).data());
    self.cells_[self.count_++] = trim_space(cell, database_encoding());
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
  std::array<char, 3> cell_ends_;
  std::string_view unread_;
  std::string_view text_after_quote_;
  std::span<std::string_view> cells_ = allocate<std::string_view>(kMaxCells);
  size_t count_ = 0;
  bool is_in_row_ = false;
  bool has_row_ = false;
  bool has_text_after_quote_ = false;
};

[[noreturn]] void report_unclosed_quote(int64_t line) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("line %lld has a quote that is not closed", static_cast<long long>(line)),
          errhint("A cell that starts with a quote must end with one, and double any inside it."));
}

constexpr size_t kFirstRows = 200;

std::span<const CsvRow> take_first_rows(Lines lines, char separator) {
  const auto rows = allocate<CsvRow>(kFirstRows);
  size_t count = 0;
  while (count < rows.size() && !lines.rest.empty()) {
    CHECK_FOR_INTERRUPTS();
    skip_blank_lines(lines);
    if (lines.rest.empty()) break;
    const int64_t line = lines.number + 1;
    rows[count++] = {line, take_row(lines, separator)};
  }
  return rows.first(count);
}

// Returns the most common width. In a tie the smaller wins, because a separator inside a URL widens
// its row.
size_t usual(std::span<const CsvRow> rows, size_t (*width_of)(const CsvRow&)) {
  const auto popularity = [&](const CsvRow& row) {
    return std::pair(std::ranges::count(rows, width_of(row), width_of),
                     -static_cast<int64_t>(width_of(row)));
  };
  return rows.empty() ? 0 : width_of(std::ranges::max(rows, {}, popularity));
}

std::string_view host_in(std::string_view cell) {
  return exports::cut_code(cell, exports::Quirk::none, true).host;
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

Cells take_row(Lines& lines, char separator) {
  constexpr size_t kMaxBytes = 1U << 16U;
  MemoryContext caller = CurrentMemoryContext;
  std::span<std::string_view> cells;
  with_scratch_memory([&] {
    Lines ahead{lines.rest.substr(0, kMaxBytes), lines.number};
    const size_t first_line = lines.take().size();
    const size_t bytes_ahead = ahead.rest.size();
    Parser parser(separator);
    while (!parser.has_row() && !ahead.rest.empty()) parser.feed(ahead.take());
    const size_t taken = bytes_ahead - ahead.rest.size();
    if ((parser.has_row() || parser.finish()) && taken > first_line)
      lines = {lines.rest.substr(taken - first_line), ahead.number};
    const Cells row = parser.take_row(0).cells;
    MemoryContextSwitchTo(caller);
    cells = copy_of(row);
    for (std::string_view& cell : cells) cell = copy_of(cell);
  });
  return cells;
}

Sheet::Sheet(char separator, Cells names, Lines body)
    : separator_(separator),
      names_(names),
      body_(body),
      first_rows_(take_first_rows(body, separator)),
      by_name_(allocate<size_t>(names.size())),
      width_(has_header() ? names.size()
                          : usual(first_rows_, [](const CsvRow& row) { return row.width(); })),
      most_cells_(std::max(
          width_, usual(first_rows_, [](const CsvRow& row) { return row.cells.size(); }))) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, [&](size_t a, size_t b) {
    return std::pair(exports::compare_headers(names[a], names[b]), a) < std::pair(0, b);
  });
}

std::string_view Sheet::key_of(size_t position) const {
  return has_header() ? names_[position] : psprintf("%zu", position + 1);
}

std::span<const size_t> Sheet::find(std::string_view header) const {
  const auto precedes = [](auto a, auto b) { return exports::compare_headers(a, b) < 0; };
  const auto name = [&](size_t position) { return names_[position]; };
  return {std::ranges::lower_bound(by_name_, header, precedes, name),
          std::ranges::upper_bound(by_name_, header, precedes, name)};
}

Contents Sheet::contents_of(size_t position) const {
  Contents contents;
  for (const CsvRow& row : first_rows_) {
    const std::string_view cell = row.at(position);
    const Form form = exports::form_of(cell);
    if (form == Form::empty) continue;
    ++contents.filled;
    if (form == Form::root_path || form == Form::host_and_path) ++contents.paths;
    if (exports::is_http_status(cell)) ++contents.http_statuses;
    if (cell.find(' ') != std::string_view::npos) ++contents.with_spaces;
    if (form == Form::whole_url) ++contents.urls;
    if (is_number(cell) || exports::read_numeric_date(cell)) ++contents.figures;
  }
  return contents;
}

bool Sheet::has_hosts(size_t position) const {
  // A cell that is just one of the column's hosts is the link to that host's root, and not a slug.
  const auto is_known_host = [&](std::string_view cell) {
    return std::ranges::any_of(first_rows_, [&](const CsvRow& row) {
      const Form form = exports::form_of(row.at(position));
      return (form == Form::host_and_path || form == Form::whole_url) &&
             equal_ignoring_case(host_in(row.at(position)), cell);
    });
  };
  const bool has_urls = std::ranges::any_of(first_rows_, &has_whole_url, &CsvRow::cells);
  // A footer such as "Total,12" does not count as a slug. It has no URL, so it will be refused.
  const auto is_footer = [&](const CsvRow& row) {
    const auto is_text = [](std::string_view cell) { return !std::ranges::all_of(cell, is_digit); };
    return has_urls && std::ranges::count_if(row.cells, is_text) <= 1 && !has_whole_url(row.cells);
  };
  bool has_bare_slug = false;
  with_scratch_memory([&] {
    for_each_row([&](const CsvRow& row) {
      const std::string_view cell = row.at(position);
      has_bare_slug = exports::form_of(cell) == Form::bare &&
                      exports::why_no_code(cell) == nullptr && !is_footer(row) &&
                      !is_known_host(cell);
      return !has_bare_slug;
    });
  });
  return !has_bare_slug;
}

void Sheet::for_each_row(FunctionRef<bool(const CsvRow&)> visit) const {
  Lines lines = body_;
  Parser parser(separator_);
  while (!lines.rest.empty()) {
    const int64_t line = lines.number + 1;
    while (!parser.has_row() && !lines.rest.empty()) {
      CHECK_FOR_INTERRUPTS();
      if (!parser.feed(lines.take())) report_unclosed_quote(line);
    }
    if (!parser.has_row() && !parser.finish()) report_unclosed_quote(line);
    const CsvRow row = parser.take_row(line);
    if (row.width() > 0 && !visit(row)) break;
  }
  parser.free();
}

bool has_whole_url(Cells cells) {
  return std::ranges::count(cells, Form::whole_url, exports::form_of) > 0;
}

}  // namespace shortcode
