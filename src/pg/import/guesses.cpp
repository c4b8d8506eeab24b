#include "pg/import/guesses.h"

#include "pg/import/code_columns.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;

bool has_role(std::string_view header, std::initializer_list<Role> roles) {
  const exports::KnownHeader* known = exports::find_known_header(header);
  return known != nullptr && std::ranges::count(roles, known->role) > 0;
}

// The first column with the highest score above 0.
Position best_column(const Sheet& sheet, Position taken,
                     FunctionRef<int(size_t, const Contents&)> score) {
  Position best;
  int best_score = 0;
  for (size_t position = 0; position < sheet.width(); ++position) {
    CHECK_FOR_INTERRUPTS();
    const int own = position == taken ? 0 : score(position, sheet.contents_of(position));
    if (own <= best_score) continue;
    best = position;
    best_score = own;
  }
  return best;
}

// Whether a column of URLs seems to hold the short links: its header says so, or its paths are the
// codes in another column.
bool holds_short_links(const Sheet& sheet, size_t position, Position code) {
  return has_role(sheet.key_of(position), {Role::code, Role::second_link}) ||
         (code &&
          agree(sheet, CodeSourceColumn::at(sheet, *code), CodeSourceColumn::at(sheet, position)));
}

// Of two columns of URLs, the right one is the destination, unless the left one has both more
// changes of host and longer cells. If another column holds the codes or paths, the first is taken.
Position guess_url(const Sheet& sheet, Position code) {
  const auto rank = [&](size_t position, const Contents& contents) {
    return !contents.holds_urls() ? 0 : holds_short_links(sheet, position, code) ? 1 : 2;
  };
  const auto has_paths = [](size_t, const Contents& contents) {
    return contents.is_mostly(contents.paths) ? 1 : 0;
  };
  const Position first = best_column(sheet, code, rank);
  if (!first || code || best_column(sheet, {}, has_paths)) return first;
  const Position second = best_column(sheet, first, rank);
  if (!second || holds_short_links(sheet, *second, code)) return first;
  const Contents left = sheet.contents_of(*first);
  const Contents right = sheet.contents_of(*second);
  return left.changes_of_host > right.changes_of_host && left.bytes > right.bytes ? first : second;
}

// The likeliest is a column of paths, then one of URLs, then one of words, then one of numbers or
// dates, and last one that repeats itself.
Position guess_code(const Sheet& sheet, Position url) {
  return best_column(sheet, url, [](size_t, const Contents& contents) {
    if (!contents.could_hold_codes()) return 0;
    if (contents.holds_links()) return contents.holds_urls() ? 4 : 5;
    if (!contents.is_mostly(contents.distinct)) return 1;
    return contents.is_mostly(contents.numbers + contents.dates) ? 2 : 3;
  });
}

const char* write_mappings(const Table& table, const Mappings& given, Guess guess,
                           FunctionRef<std::string_view(size_t)> key_of) {
  std::array<Mapping, 2> changes;
  size_t count = 0;
  if (guess.code) changes[count++] = {key_of(*guess.code), table.code};
  if (guess.url) changes[count++] = {key_of(*guess.url), table.url};
  return write_columns_argument(given, std::span(changes).first(count));
}

const char* write_positions(const Table& table, Guess guess) {
  return write_mappings(table, {}, guess, [](size_t position) -> std::string_view {
    return psprintf("%zu", position + 1);
  });
}

// The other readings that the cells allow, as further sentences of a hint.
const char* write_alternatives(const Sheet& sheet, const Table& table, const Mappings& given,
                               Guess guess) {
  const char* sentences = "";
  if (guess.code && guess.url && sheet.contents_of(*guess.code).holds_urls()) {
    sentences = psprintf(" If it is the other way round, pass %s.",
                         write_guess(sheet, table, given, {.code = guess.url, .url = guess.code}));
  }
  const auto is_known = [](std::string_view name) { return exports::find_known_header(name); };
  if (sheet.has_header() && given.entries.empty() &&
      std::ranges::none_of(sheet.names(), is_known)) {
    sentences =
        psprintf("%s If line %lld is a row, and no header, pass %s.", sentences,
                 static_cast<long long>(sheet.body().number), write_positions(table, guess));
  }
  if (!sheet.has_header() && !table.url && sheet.width() > 1)
    sentences =
        psprintf("%s Add the position of each other column that you want stored.", sentences);
  return sentences;
}

}  // namespace

bool is_list_of_links(Cells names, const Table& table) {
  return table.url || std::ranges::any_of(
                          names, [](std::string_view name) { return has_role(name, {Role::url}); });
}

const char* describe_first_link(const Sheet& sheet, Guess guess) {
  const CsvRow& row = sheet.first_rows().front();
  const char* code =
      !guess.code ? "a new code" : psprintf("the code from \"%s\"", excerpt(row.at(guess.code)));
  return psprintf("With the hint, line %lld gets %s%s.", static_cast<long long>(row.line), code,
                  guess.url ? psprintf(", and leads to \"%s\"", excerpt(row.at(guess.url))) : "");
}

Guess guess_columns(const Sheet& sheet, const Table& table, Guess known) {
  if (table.url && !known.url) known.url = guess_url(sheet, known.code);
  if (!known.code) known.code = guess_code(sheet, known.url);
  return known;
}

const char* write_guess(const Sheet& sheet, const Table& table, const Mappings& given,
                        Guess guess) {
  if (!(table.url ? guess.url : guess.code)) return nullptr;
  // A header that appears twice, as an empty one may, cannot name a column, so positions are used.
  const auto is_unclear = [&](Position position) {
    return position && sheet.has_header() && sheet.find(sheet.key_of(*position)).size() > 1;
  };
  if (is_unclear(guess.code) || is_unclear(guess.url)) return write_positions(table, guess);
  return write_mappings(table, given, guess,
                        [&](size_t position) { return sheet.key_of(position); });
}

void report_unclear_columns(const Sheet& sheet, const Table& table, const Mappings& given,
                            const char* message, Guess known) {
  const Guess guess = guess_columns(sheet, table, known);
  const char* argument = write_guess(sheet, table, given, guess);
  if (argument == nullptr || sheet.first_rows().empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", message),
            table.url
                ? errhint("No column holds whole URLs, such as https://example.com/page. "
                          "Export the links as CSV, with the URL that each one leads to.")
                : errhint("Start the file with the line \"code\", and give a code on each line."));
  }
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", message),
          errdetail("%s", describe_first_link(sheet, guess)),
          errhint("If that is right, pass %s.%s", argument,
                  write_alternatives(sheet, table, given, guess)));
}

}  // namespace shortcode
