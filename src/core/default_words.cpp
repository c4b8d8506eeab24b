#include "core/default_words.h"

#include <algorithm>
#include <array>

#include "core/ascii.h"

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
  if (size == 0) return has_letter ? visit(word) : void();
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

}  // namespace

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

}  // namespace shortcode
