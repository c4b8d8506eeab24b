#include "pg/import/guesses.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

// The first column with the highest score above 0.
Position best_column(const Sheet& sheet, Position taken,
                     FunctionRef<int64_t(const Contents&)> score) {
  Position best;
  int64_t best_score = 0;
  for (size_t position = 0; position < sheet.width(); ++position) {
    CHECK_FOR_INTERRUPTS();
    const int64_t own = position == taken ? 0 : score(sheet.contents_of(position));
    if (own <= best_score) continue;
    best = position;
    best_score = own;
  }
  return best;
}

// Of two columns of URLs, one may hold the short links, unless the file has paths for those. Short
// links share their host, and are short. If that does not tell, they come first.
Position guess_url(const Sheet& sheet, Position code) {
  const auto has_urls = [](const Contents& contents) { return contents.holds_urls() ? 1 : 0; };
  const Position first = best_column(sheet, code, has_urls);
  const auto has_paths = [](const Contents& contents) {
    return contents.is_mostly(contents.paths) ? 1 : 0;
  };
  if (!first || code || best_column(sheet, {}, has_paths)) return first;
  const Position second = best_column(sheet, first, has_urls);
  if (!second) return first;
  const Contents left = sheet.contents_of(*first);
  const Contents right = sheet.contents_of(*second);
  if (left.changes_of_host != right.changes_of_host)
    return left.changes_of_host > right.changes_of_host ? first : second;
  return 2 * left.bytes > 3 * right.bytes ? first : second;
}

// The likeliest is a column of paths, then one of URLs, then one of words, and last one of numbers.
Position guess_code(const Sheet& sheet, Position url) {
  return best_column(sheet, url, [](const Contents& contents) {
    if (!contents.could_hold_codes()) return 0;
    if (contents.is_mostly(contents.urls + contents.paths)) return contents.holds_urls() ? 3 : 4;
    return contents.is_mostly(contents.numbers) ? 1 : 2;
  });
}

const char* describe_first_link(const Sheet& sheet, Guess guess) {
  const CsvRow& row = sheet.first_rows().front();
  const char* code =
      !guess.code ? "a new code" : psprintf("the code from \"%s\"", excerpt(row.at(guess.code)));
  return psprintf("With the hint, line %lld gets %s%s.", static_cast<long long>(row.line), code,
                  guess.url ? psprintf(", and leads to \"%s\"", excerpt(row.at(guess.url))) : "");
}

}  // namespace

Guess guess_columns(const Sheet& sheet, const Table& table, Guess known) {
  if (table.url && !known.url) known.url = guess_url(sheet, known.code);
  if (!known.code) known.code = guess_code(sheet, known.url);
  return known;
}

const char* write_guess(const Sheet& sheet, const Table& table, const Mappings& given,
                        Guess guess) {
  if (!(table.url ? guess.url : guess.code)) return nullptr;
  std::array<Mapping, 2> changes;
  size_t count = 0;
  if (guess.code) changes[count++] = {sheet.key_of(*guess.code), table.code};
  if (guess.url) changes[count++] = {sheet.key_of(*guess.url), table.url};
  return write_columns_argument(given, std::span(changes).first(count));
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
          errhint("If that is right, pass %s.", argument));
}

}  // namespace shortcode
