#include "core/odds.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace shortcode::odds {
namespace {

constexpr int kMaxSummedDraws = 10'000;

// Enough for each series below to fall under the precision of a long double.
constexpr int kSeriesTerms = 30;

// Minus the logarithm of the chance that all draws differ.
long double surprise(long double links, long double codes) {
  long double sum = 0;
  if (links <= kMaxSummedDraws) {
    for (int drawn = 1; drawn < static_cast<int>(links); ++drawn) sum -= std::log1p(-drawn / codes);
    return sum;
  }
  const long double fill = links / codes;
  // The result would be over 50, which makes a collision certain as far as a double can tell.
  if (fill > 0.01L) return HUGE_VALL;

  // Stirling's formula for codes! / (codes - links)!, expanded so that nothing cancels.
  long double power = links;
  for (int k = 2; k < kSeriesTerms; ++k) {
    power *= fill;
    sum += power / (k * (k - 1));
  }
  return sum + std::log1p(-fill) / 2 + fill / (12 * (codes - links));
}

}  // namespace

double next_collision(long double links, long double codes) {
  return static_cast<double>(std::min(links / codes, 1.0L));
}

double any_collision(long double links, long double codes) {
  return links > codes ? 1 : static_cast<double>(-std::expm1(-surprise(links, codes)));
}

double expected_collisions(long double links, long double codes) {
  if (links < 2) return 0;
  long double repeats = 0;
  if (links > codes) {
    repeats = links + codes * std::expm1(links * std::log1p(-1 / codes));
  } else {
    // In a sparse space the formula above loses all its precision, so this sums its binomial
    // expansion.
    long double term = -links;
    for (int k = 2; k < kSeriesTerms; ++k) {
      term *= -(links - (k - 1)) / (k * codes);
      repeats += term;
    }
  }
  return repeats > DBL_MAX ? HUGE_VAL : static_cast<double>(repeats);
}

}  // namespace shortcode::odds
