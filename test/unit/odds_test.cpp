#include "core/growth.h"

#include <gtest/gtest.h>

#include <cmath>

#include "big_number.h"

namespace shortcode {
namespace {

constexpr long double kPrecision = 1e-14L;

void expect_close(double actual, long double exact) {
  EXPECT_LE(std::abs(actual - exact), exact * kPrecision) << actual << " for " << exact;
}

// Checks both formulas against counts of all the ways to draw.
void expect_exact(uint64_t links, const BigNumber& codes) {
  const long double size = codes.over(1);
  SCOPED_TRACE(testing::Message() << links << " links in " << size);
  const BigNumber ways = codes.power(links);
  BigNumber distinct_ways = 1;
  for (uint64_t drawn = 0; drawn < links; ++drawn) distinct_ways = distinct_ways * (codes - drawn);
  expect_close(odds::any_collision(links, size), (ways - distinct_ways).over(ways));

  const BigNumber codes_hit = codes * (ways - (codes - 1).power(links));
  expect_close(odds::expected_collisions(links, size), (ways * links - codes_hit).over(ways));
}

TEST(Odds, AreExactInSmallSpacesFromEmptyToOverfull) {
  for (const uint64_t codes : {1, 2, 3, 32, 365}) {
    for (uint64_t links = 0; links <= codes + 40; ++links) expect_exact(links, codes);
  }
}

TEST(Odds, AreExactInSparseSpaces) {
  for (const int length : {4, 7, 11, 32, 100}) {
    for (const uint64_t links : {2, 3, 74, 500}) expect_exact(links, BigNumber(62).power(length));
  }
}

TEST(Odds, AreExactOnBothSidesOfTheSwitchToASeries) {
  for (const uint64_t codes : {20'000L, 1'000'000L, 1'000'200L, 14'776'336L, 3'521'614'606'208L}) {
    for (const uint64_t links : {10'000, 10'001}) expect_exact(links, codes);
  }
}

TEST(Odds, Base62FiguresAreRight) {
  constexpr long double kLengthSeven = 3'521'614'606'208;
  EXPECT_NEAR(odds::any_collision(73, 3844), 0.4974, 0.00005);
  EXPECT_GT(odds::any_collision(74, 3844), 0.5);
  EXPECT_LT(odds::any_collision(2'205'000, kLengthSeven), 0.5);
  EXPECT_GT(odds::any_collision(2'215'000, kLengthSeven), 0.5);
  EXPECT_NEAR(odds::expected_collisions(1e9, kLengthSeven), 142'000, 500);
  EXPECT_NEAR(odds::next_collision(1e9, kLengthSeven), 0.000284, 0.0000005);
}

TEST(Odds, NextDrawHitsTheShareThatIsTaken) {
  EXPECT_EQ(odds::next_collision(0, 8), 0);
  EXPECT_EQ(odds::next_collision(2, 8), 0.25);
  EXPECT_EQ(odds::next_collision(9, 8), 1);
}

TEST(Odds, HoldBeyondTheRangeOfADouble) {
  const long double codes = std::pow(64.0L, 255);
  expect_close(odds::any_collision(std::sqrt(codes), codes), -std::expm1(-0.5L));
  expect_close(odds::expected_collisions(std::sqrt(codes), codes), 0.5);
  EXPECT_EQ(odds::any_collision(codes, codes), 1);
  EXPECT_EQ(odds::expected_collisions(codes * 2, codes), HUGE_VAL);
  EXPECT_FALSE(std::signbit(odds::any_collision(0, codes)));
}

}  // namespace
}  // namespace shortcode
