#include "core/words.h"

namespace shortcode {
namespace {

// The files hold only quoted strings, commas and comments, so that a script can read them too.
constexpr auto kReserved = std::to_array<std::string_view>({
#include "core/words/reserved.inc"
});
constexpr auto kBlockedIn100 = std::to_array<std::string_view>({
#include "core/words/blocked_1_0_0.inc"
});
constexpr auto kBlockedWords = std::to_array<std::string_view>({
#include "core/words/blocked.inc"
});
constexpr auto kWordsAddedIn120 = std::to_array<std::string_view>({
#include "core/words/blocked_1_2_0.inc"
});
constexpr auto kLettersAndDigits = std::to_array<std::string_view>({
#include "core/words/digits.inc"
});

// Room for the longest word and its NUL.
using Spelling = std::array<char, 16>;

// Visits every way to replace some of the first `size` letters with digits, starting with the plain
// word. A spelling of digits alone is skipped: it would block PINs and plain counters, in which
// nobody sees a word.
template <typename Visit>
constexpr void for_each_spelling(Spelling& word, size_t size, bool has_letter, Visit& visit) {
  if (size == 0) {
    if (has_letter) visit(word);
    return;
  }
  char& glyph = word[size - 1];
  const char letter = glyph;
  for_each_spelling(word, size - 1, true, visit);
  for (const std::string_view& pair : kLettersAndDigits) {
    if (*pair.data() != letter) continue;
    glyph = pair[1];
    for_each_spelling(word, size - 1, has_letter, visit);
  }
  glyph = letter;
}

// Visits each spelling with its position, which starts at `count`. Returns the next free position.
template <typename Visit>
constexpr size_t visit_spellings(std::span<const std::string_view> words, size_t count,
                                 Visit visit) {
  auto number_and_visit = [&](const Spelling& each) { visit(count++, each); };
  for (const std::string_view word : words) {
    Spelling plain{};
    std::ranges::copy(word, plain.begin());
    for_each_spelling(plain, word.size(), false, number_and_visit);
  }
  return count;
}

constexpr auto kOnlyCount = [](size_t, const Spelling&) {};
constexpr size_t kCountIn110 = visit_spellings(kBlockedWords, 0, kOnlyCount);

constexpr auto kSpellings = [] {
  std::array<Spelling, visit_spellings(kWordsAddedIn120, kCountIn110, kOnlyCount)> all{};
  const auto keep = [&](size_t position, const Spelling& each) { all[position] = each; };
  visit_spellings(kBlockedWords, 0, keep);
  visit_spellings(kWordsAddedIn120, kCountIn110, keep);
  return all;
}();

constexpr auto kBlocked = [] {
  std::array<std::string_view, kSpellings.size()> entries;
  std::ranges::transform(kSpellings, entries.begin(), [](const auto& each) { return each.data(); });
  return entries;
}();

// A name also counts when it is shortened to three letters or more.
constexpr auto kCalendarNames = std::to_array<std::string_view>(
    {"january", "february", "march", "april", "may", "june", "july", "august", "september",
     "october", "november", "december", "monday", "tuesday", "wednesday", "thursday", "friday",
     "saturday", "sunday"});
constexpr size_t kShortestName = 3;

// These count only after a number: an exponent, the T of ISO 8601, half days and ordinals.
constexpr auto kSuffixes =
    std::to_array<std::string_view>({"e", "t", "a", "p", "am", "pm", "st", "nd", "rd", "th"});

constexpr auto kTruthValues = std::to_array<std::string_view>({"true", "false"});

bool is_calendar_name(std::string_view word) {
  return word.size() >= kShortestName &&
         std::ranges::any_of(kCalendarNames, [&](std::string_view name) {
           return equal_ignoring_case(word, name.substr(0, word.size()));
         });
}

}  // namespace

WordList::WordList(std::span<std::string_view> words) : words_(words) {
  std::ranges::sort(words_);
  for (const std::string_view word : words_) {
    shortest_ = std::min(shortest_, word.size());
    longest_ = std::max(longest_, word.size());
  }
  for (const std::string_view word : words_) endings_[ending_of(word)] = true;
}

// The low five bits of a letter are the same in both cases.
size_t WordList::ending_of(std::string_view text) const {
  size_t ending = 0;
  for (size_t i = text.size() - std::min(shortest_, kEndingSize); i < text.size(); ++i)
    ending = ending << 5U | (to_byte(text[i]) & 31U);
  return ending;
}

bool WordList::contains(std::string_view code) const {
  return code.size() >= shortest_ && endings_[ending_of(code)] &&
         std::ranges::binary_search(words_, code, [](std::string_view a, std::string_view b) {
           return compare_codes(a, b) < 0;
         });
}

std::optional<size_t> WordList::find_fragment_end(std::string_view code) const {
  for (size_t end = shortest_; end <= code.size(); ++end) {
    if (!endings_[ending_of(code.substr(0, end))]) continue;
    for (size_t size = shortest_; size <= std::min(longest_, end); ++size) {
      if (contains(code.substr(end - size, size))) return end;
    }
  }
  return std::nullopt;
}

std::span<const std::string_view> default_reserved() {
  return kReserved;
}

std::span<const std::string_view> default_blocked() {
  return kBlocked;
}

std::span<const std::string_view> blocked_in_1_1_0() {
  return std::span(kBlocked).first(kCountIn110);
}

std::span<const std::string_view> blocked_in_1_0_0() {
  return kBlockedIn100;
}

bool reads_as_number_or_date(std::string_view code) {
  bool has_number = false;
  while (!code.empty()) {
    if (is_digit(code[0]) || code[0] == '-') {
      has_number |= code[0] != '-';
      code.remove_prefix(1);
      continue;
    }
    const std::string_view word(code.begin(), std::ranges::find_if_not(code, is_letter));
    code.remove_prefix(word.size());
    if (has_number && is_among_ignoring_case(word, kSuffixes)) continue;
    if (!is_calendar_name(word))
      return !has_number && code.empty() && is_among_ignoring_case(word, kTruthValues);
  }
  return has_number;
}

}  // namespace shortcode
