#include "core/format.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

bool passes(const Alphabet& alphabet, std::string_view code) {
  return check_symbol(alphabet, code.substr(0, code.size() - 1)) == code.back();
}

// How many slips of either kind leave a code that still passes.
struct Missed {
  int wrong_symbols = 0;
  int swaps = 0;

  void try_all(const Alphabet& alphabet, const std::string& symbols) {
    std::string code = symbols + check_symbol(alphabet, symbols);
    for (size_t i = 0; i < code.size(); ++i) {
      const char right = code[i];
      for (const char wrong : alphabet.symbols()) {
        code[i] = wrong;
        if (wrong != right && passes(alphabet, code)) ++wrong_symbols;
      }
      code[i] = right;
      if (i == 0 || code[i - 1] == right) continue;
      std::swap(code[i - 1], code[i]);
      if (passes(alphabet, code)) ++swaps;
      std::swap(code[i - 1], code[i]);
    }
  }
};

// The same, with codes as numbers. Two codes that differ in one symbol are equal without it.
Missed missed_in_every_code(const Alphabet& alphabet, int length) {
  const int size = alphabet.size();
  int count = 1;
  for (int i = 0; i < length; ++i) count *= size;
  std::vector<int> codes(count);
  for (int n = 0; n < count; ++n)
    codes[n] = n * size + alphabet.digit(check_symbol(alphabet, encoded(alphabet, n, length)));

  Missed missed;
  for (int place = 1; place <= count; place *= size) {
    std::vector<int> without_place(count);
    for (const int code : codes) {
      if (without_place[code / place / size * place + code % place]++ > 0) ++missed.wrong_symbols;
      const int difference = code / place % size - code / place / size % size;
      const int swapped = code + difference * place * (size - 1);
      if (place < count && swapped != code && codes[swapped / size] == swapped) ++missed.swaps;
    }
  }
  return missed;
}

// Worked out apart from this code, from the manual. They never change.
TEST(CheckSymbol, GoldenValues) {
  struct Case {
    std::string_view alphabet;
    std::string_view code;
  };
  for (const auto [alphabet, code] : std::to_array<Case>({
           {"crockford", "K7MQ2X0T"},
           {"crockford", "00000000"},
           {"crockford", "ZZZZZZZC"},
           {"crockford", "12"},
           {"unambiguous", "k7mq2xy"},
           {"base36", "k7mq2xw"},
           {"base62", "K7mq2X2"},
           {"symbols:0123456789", "123455"},
           {"symbols:0123456789", "908179"},
           {"symbols:0123456789", "0000003"},
           {"symbols:abc", "abcabc"},
           {"symbols:0123456789abcdef", "c0ffeee"},
           {"symbols:abcdefghijklmnopqrstuvwxyz", "summers"},
       })) {
    EXPECT_TRUE(passes(alphabet_named(alphabet), code)) << code;
  }
}

TEST(CheckSymbol, CatchesEverySlipInEveryShortCodeOfEveryAlphabetSize) {
  for (int size = 2; size <= 64; ++size) {
    for (int length = 1; length <= (size <= 24 ? 3 : 2); ++length) {
      const Missed missed = missed_in_every_code(alphabet_of_size(size), length);
      EXPECT_EQ(missed.wrong_symbols, 0) << size << " symbols, length " << length;
      EXPECT_EQ(missed.swaps > 0, size == 2 && length > 1) << size << " symbols, length " << length;
    }
  }
}

// Three symbols put every pair of neighbours after every state of the sum.
TEST(CheckSymbol, CatchesEverySlipInEveryCodeOfThreeInTheNamedAlphabets) {
  for (const char* name : {"unambiguous", "crockford", "base36", "base62"}) {
    const Missed missed = missed_in_every_code(alphabet_named(name), 3);
    EXPECT_EQ(missed.wrong_symbols, 0) << name;
    EXPECT_EQ(missed.swaps, 0) << name;
  }
}

TEST(CheckSymbol, CatchesEverySlipInEveryPinOfFiveDigits) {
  const Missed missed = missed_in_every_code(alphabet_of_size(10), 5);
  EXPECT_EQ(missed.wrong_symbols, 0);
  EXPECT_EQ(missed.swaps, 0);
}

TEST(CheckSymbol, CatchesEverySlipInLongCodes) {
  Dice dice;
  for (int size = 3; size <= 64; ++size) {
    const Alphabet alphabet = alphabet_of_size(size);
    Missed missed;
    for (int i = 0; i < 5; ++i) missed.try_all(alphabet, dice.text(alphabet.symbols(), 4, 70));
    EXPECT_EQ(missed.wrong_symbols, 0) << size;
    EXPECT_EQ(missed.swaps, 0) << size;
  }
}

}  // namespace
}  // namespace shortcode
