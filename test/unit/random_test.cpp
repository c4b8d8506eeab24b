#include "core/alphabet.h"

#include <gtest/gtest.h>

#include <numeric>

#include "support.h"

namespace shortcode {
namespace {

Dice source_dice;
int refills = 0;

void seeded_source(std::span<uint8_t> buffer) {
  std::ranges::copy(source_dice.bytes(buffer.size()), buffer.begin());
  ++refills;
}

RandomBytes fresh_bytes() {
  source_dice = {};
  refills = 0;
  return RandomBytes(seeded_source);
}

// Whether chi-square is under its one-in-a-million bound, by Wilson and Hilferty's formula.
bool looks_uniform(const std::vector<int>& counts) {
  const auto cells = static_cast<double>(counts.size());
  const double expected = std::accumulate(counts.begin(), counts.end(), 0.0) / cells;
  double chi_square = 0;
  for (const int count : counts) chi_square += (count - expected) * (count - expected) / expected;
  const double variance = 2 / (9 * (cells - 1));
  return std::cbrt(chi_square / (cells - 1)) < 1 - variance + 4.75 * std::sqrt(variance);
}

TEST(Random, SymbolsAndPairsOfThemAreUniform) {
  for (const std::string_view name : {"unambiguous", "base36", "base62"}) {
    const Alphabet alphabet = alphabet_named(name);
    RandomBytes bytes = fresh_bytes();
    std::vector positions(6, std::vector<int>(alphabet.size()));
    std::vector<int> pairs(*alphabet.count_codes(2));
    std::string code(positions.size(), ' ');
    for (int i = 0; i < 200'000; ++i) {
      bytes.draw_code(alphabet, code);
      for (size_t at = 0; at < code.size(); ++at) ++positions[at].at(alphabet.digit(code[at]));
      ++pairs.at(*alphabet.decode(code.substr(0, 2)));
    }
    for (const auto& counts : positions) EXPECT_TRUE(looks_uniform(counts)) << name;
    EXPECT_TRUE(looks_uniform(pairs)) << name;
  }
}

TEST(Random, ThatBoundCatchesModuloBias) {
  for (const int size : {36, 62}) {
    RandomBytes bytes = fresh_bytes();
    std::vector<int> counts(size);
    for (int i = 0; i < 200'000; ++i) ++counts[bytes.next() % size];
    EXPECT_FALSE(looks_uniform(counts)) << size;
  }
}

TEST(Random, HandsOutEachByteOfTheSourceOnce) {
  RandomBytes bytes = fresh_bytes();
  EXPECT_EQ(refills, 0);
  std::vector<uint8_t> drawn;
  for (uint8_t byte = bytes.next(); refills <= 3; byte = bytes.next()) drawn.push_back(byte);
  std::vector<uint8_t> produced = Dice().bytes(drawn.size());
  std::ranges::sort(drawn);
  std::ranges::sort(produced);
  EXPECT_GT(drawn.size(), 300U);
  EXPECT_EQ(drawn, produced);
}

TEST(Random, DiscardDropsWhatIsBuffered) {
  RandomBytes bytes = fresh_bytes();
  bytes.next();
  bytes.next();
  EXPECT_EQ(refills, 1);
  bytes.discard();
  bytes.next();
  EXPECT_EQ(refills, 2);
}

}  // namespace
}  // namespace shortcode
