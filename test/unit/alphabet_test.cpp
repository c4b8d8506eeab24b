#include "core/alphabet.h"

#include <gtest/gtest.h>

#include <map>

#include "big_number.h"
#include "support.h"

namespace shortcode {
namespace {

using AlphabetKind = AlphabetFault::Kind;

void expect_fault(std::string_view specification, AlphabetKind kind, size_t offset = 0) {
  const auto parsed = Alphabet::parse(specification);
  const auto* fault = std::get_if<AlphabetFault>(&parsed);
  ASSERT_NE(fault, nullptr) << specification;
  EXPECT_EQ(fault->kind, kind) << specification;
  EXPECT_EQ(fault->offset, offset) << specification;
}

TEST(Alphabet, NamesArePinned) {
  EXPECT_EQ(alphabet_named("unambiguous").symbols(), "abcdefghijkmnpqrstuvwxyz23456789");
  EXPECT_EQ(alphabet_named("crockford").symbols(), "0123456789ABCDEFGHJKMNPQRSTVWXYZ");
  EXPECT_EQ(alphabet_named("base36").symbols(), kCodeCharacters.substr(0, 36));
  EXPECT_EQ(alphabet_named("base62").symbols(), kCodeCharacters.substr(0, 62));
  EXPECT_EQ(alphabet_named("symbols:x_7").symbols(), "x_7");
}

TEST(Alphabet, FaultsNameTheCauseAndThePlace) {
  expect_fault("", AlphabetKind::unknown_name);
  expect_fault("Base62", AlphabetKind::unknown_name);
  expect_fault("0123456789", AlphabetKind::unknown_name);
  expect_fault("symbols:", AlphabetKind::too_few_symbols);
  expect_fault("symbols:a", AlphabetKind::too_few_symbols);
  expect_fault("symbols:ab c", AlphabetKind::bad_symbol, 10);
  expect_fault("symbols:é1", AlphabetKind::bad_symbol, 8);
  expect_fault("symbols:abca", AlphabetKind::repeated_symbol, 11);
  expect_fault("symbols:" + std::string(kCodeCharacters) + "0", AlphabetKind::repeated_symbol, 72);
}

TEST(Alphabet, ReadsEitherCaseUnlessCaseTellsSymbolsApart) {
  const Alphabet mixed = alphabet_named("symbols:aB1");
  EXPECT_FALSE(mixed.needs_case());
  EXPECT_EQ(mixed.decode("Ab1"), 5U);
  EXPECT_EQ(encoded(mixed, 5, 3), "aB1");

  const Alphabet both = alphabet_named("symbols:abA");
  EXPECT_TRUE(both.needs_case());
  EXPECT_EQ(both.digit('A'), 2);
  EXPECT_EQ(both.digit('B'), -1);
}

TEST(Alphabet, FindsTheFirstInvalidSymbol) {
  const Alphabet alphabet = alphabet_named("unambiguous");
  EXPECT_EQ(alphabet.find_invalid_symbol("K7mq2x"), std::nullopt);
  EXPECT_EQ(alphabet.find_invalid_symbol("hello"), 2U);
  EXPECT_EQ(alphabet.find_invalid_symbol("a\xff"), 1U);
}

TEST(Alphabet, EncodesAsLongDivisionDoesAndDecodesBack) {
  Dice dice;
  for (int size = 2; size <= Alphabet::kMaxSize; ++size) {
    const Alphabet alphabet = alphabet_of_size(size);
    std::vector<uint64_t> numbers{0, 1, uint64_t(size) - 1, uint64_t(size), INT64_MAX, UINT64_MAX};
    while (numbers.size() < 100) numbers.push_back(dice.any_magnitude());
    for (const uint64_t number : numbers) {
      const std::string padded = BigNumber(number).to_symbols(70, alphabet.symbols());
      const size_t start = std::min<size_t>(padded.find_first_not_of('0'), 69);
      ASSERT_EQ(encoded(alphabet, number, 70), padded);
      ASSERT_EQ(encoded(alphabet, number, alphabet.width_of(number)), padded.substr(start));
      ASSERT_EQ(alphabet.decode(padded), number);
    }
  }
}

TEST(Alphabet, EncodeKeepsTheLowDigits) {
  EXPECT_EQ(encoded(alphabet_of_size(10), 12345, 3), "345");
  EXPECT_EQ(encoded(alphabet_of_size(16), Uint128{0xabc} << 100U, 28),
            "abc" + std::string(25, '0'));
}

TEST(Alphabet, DecodeRefusesNothingInvalidSymbolAndOverflow) {
  const Alphabet decimal = alphabet_of_size(10);
  EXPECT_EQ(decimal.decode(""), std::nullopt);
  EXPECT_EQ(decimal.decode("-1"), std::nullopt);
  EXPECT_EQ(decimal.decode("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(decimal.decode("18446744073709551616"), std::nullopt);
  EXPECT_EQ(alphabet_of_size(2).decode("1" + std::string(200, '0')), std::nullopt);
}

TEST(Alphabet, CountsCodesWhileTheyFit) {
  EXPECT_EQ(alphabet_of_size(62).count_codes(0), 1U);
  EXPECT_EQ(alphabet_of_size(62).count_codes(7), 3'521'614'606'208U);
  EXPECT_EQ(alphabet_of_size(62).count_codes(11), std::nullopt);
  EXPECT_EQ(alphabet_of_size(2).count_codes(63), uint64_t{1} << 63U);
  EXPECT_EQ(alphabet_of_size(2).count_codes(64), std::nullopt);
}

TEST(Alphabet, EverySymbolIsPickedByEquallyManyBytes) {
  for (int size = 2; size <= Alphabet::kMaxSize; ++size) {
    const Alphabet alphabet = alphabet_of_size(size);
    std::map<char, int> counts;
    for (int byte = 0; byte < 256; ++byte) ++counts[alphabet.pick(byte)];
    EXPECT_EQ(counts[0], 256 % size);
    for (const char symbol : alphabet.symbols()) ASSERT_EQ(counts[symbol], 256 / size) << size;
  }
}

}  // namespace
}  // namespace shortcode
