#include "core/growth.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace shortcode {
namespace {

// A double holds 0.29 as slightly less than that, but 0.29 of 100 codes must still round down to
// 29.
constexpr double kDecimalSlack = 1 + 0x1p-51;

int64_t saturate(double count) {
  return count < 0x1p63 ? static_cast<int64_t>(count) : INT64_MAX;
}

int64_t saturating_add(int64_t a, int64_t b) {
  return a > INT64_MAX - b ? INT64_MAX : a + b;
}

int64_t quota_left(const Growth& growth, int length, std::span<const int64_t> occupied) {
  const auto taken = static_cast<double>(occupied_at(length, occupied));
  return saturate(std::max(growth.quota(length) - taken, 0.0));
}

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

double Growth::count_codes(int length) const {
  // Multiplication rounds the same everywhere; std::pow does not.
  double count = 1;
  for (int i = 0; i < length; ++i) count *= radix;
  return count;
}

double Growth::quota(int length) const {
  const double codes = count_codes(length);
  return std::min(codes, std::floor(codes * max_fill * kDecimalSlack));
}

Band Growth::band_of_ticket(int64_t ticket, std::span<const int64_t> occupied) const {
  int64_t first = 0;
  for (int length = min_length; length < max_length; ++length) {
    const int64_t end = saturating_add(first, quota_left(*this, length, occupied));
    if (ticket < end) return {length, first, end};
    first = end;
  }
  return {max_length, first, INT64_MAX};
}

int64_t Growth::first_ticket_past(int length, std::span<const int64_t> occupied) const {
  int64_t ticket = 0;
  for (int passed = min_length; passed <= length; ++passed) {
    ticket = saturating_add(ticket, quota_left(*this, passed, occupied));
  }
  return ticket;
}

Band Growth::band_of_number(int64_t number) const {
  int64_t first = 0;
  int64_t fitting = 1;
  for (int length = 1;; ++length) {
    if (__builtin_mul_overflow(fitting, radix, &fitting)) fitting = INT64_MAX;
    if (length < min_length) continue;
    if (length >= max_length) return {length, first, fitting};
    const int64_t end = std::min(saturating_add(first, saturate(quota(length))), fitting);
    if (number < end) return {length, first, end};
    first = end;
  }
}

double odds::next_collision(long double links, long double codes) {
  return static_cast<double>(std::min(links / codes, 1.0L));
}

double odds::any_collision(long double links, long double codes) {
  return links > codes ? 1 : static_cast<double>(-std::expm1(-surprise(links, codes)));
}

double odds::expected_collisions(long double links, long double codes) {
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

}  // namespace shortcode
