#include "core/default_words.h"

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
constexpr auto kLettersAndDigits = std::to_array<std::string_view>({
#include "core/words/digits.inc"
});

// The ways to write one letter, of which the first is the letter itself.
struct Glyphs {
  std::array<char, 4> characters{};
  size_t count = 0;
};

constexpr auto kGlyphs = [] {
  std::array<Glyphs, 26> all{};
  const auto add = [&](char letter, char glyph) {
    Glyphs& glyphs = all[letter - 'a'];
    glyphs.characters[glyphs.count++] = glyph;
  };
  for (char letter = 'a'; letter <= 'z'; ++letter) add(letter, letter);
  for (const std::string_view pair : kLettersAndDigits) add(pair[0], pair[1]);
  return all;
}();

constexpr size_t count_spellings(std::string_view word) {
  size_t count = 1;
  for (const char letter : word) count *= kGlyphs[letter - 'a'].count;
  return count;
}

// Writes the spelling of that number, from 0, and tells whether it still has a letter.
constexpr bool spell(std::string_view word, size_t number, char* spelling) {
  bool has_letter = false;
  for (const char letter : word) {
    const Glyphs& glyphs = kGlyphs[letter - 'a'];
    *spelling = glyphs.characters[number % glyphs.count];
    has_letter |= !is_digit(*spelling++);
    number /= glyphs.count;
  }
  return has_letter;
}

constexpr size_t kTextSize = [] {
  size_t size = 0;
  for (const std::string_view word : kBlockedWords) {
    size += count_spellings(word) * (word.size() + 1);
  }
  return size;
}();

// One after another, each ended by a NUL.
struct Spellings {
  std::array<char, kTextSize> text{};
  size_t count = 0;
};

constexpr Spellings kSpellings = [] {
  Spellings spellings;
  char* next = spellings.text.data();
  for (const std::string_view word : kBlockedWords) {
    for (size_t number = 0, count = count_spellings(word); number < count; ++number) {
      // Digits alone would take codes from PINs and plain counters, where nobody sees a word.
      if (!spell(word, number, next)) continue;
      next += word.size();
      *next++ = '\0';
      ++spellings.count;
    }
  }
  return spellings;
}();

constexpr auto kBlocked = [] {
  std::array<std::string_view, kSpellings.count> entries;
  const char* next = kSpellings.text.data();
  for (std::string_view& entry : entries) {
    entry = next;
    next += entry.size() + 1;
  }
  return entries;
}();

}  // namespace

std::span<const std::string_view> default_reserved() {
  return kReserved;
}

std::span<const std::string_view> default_blocked() {
  return kBlocked;
}

std::span<const std::string_view> blocked_in_1_0_0() {
  return kBlockedIn100;
}

}  // namespace shortcode
