#include "core/growth.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support.h"

namespace shortcode {
namespace {

constexpr Growth kDefaults{32, 6, 32, 0.01};

auto fields(const Band& band) {
  return std::tuple(band.length, band.first, band.end);
}

int64_t power(int radix, int length) {
  return length == 0 ? 1 : radix * power(radix, length - 1);
}

// A small space whose max_fill is a whole percentage, so that its quotas are exact in integers.
struct SmallSpace {
  int percent;
  Growth growth;

  explicit SmallSpace(Dice& dice)
      : percent(dice.between(1, 100)),
        growth{dice.between(2, 5), dice.between(1, 3), dice.between(3, 5), percent / 100.0} {}

  [[nodiscard]] int64_t quota(int length) const {
    return power(growth.radix, length) * percent / 100;
  }
};

TEST(Growth, QuotaIsTheDecimalShareRoundedDown) {
  for (const int radix : {2, 10, 32, 36, 62}) {
    for (int length = 1; length <= 6; ++length) {
      for (int thousandths = 1; thousandths <= 1000; ++thousandths) {
        const int64_t exact = power(radix, length) * thousandths / 1000;
        ASSERT_EQ((Growth{radix, 1, 32, thousandths / 1000.0}.quota(length)), exact)
            << radix << "^" << length << " * " << thousandths;
      }
    }
  }
}

TEST(Growth, DefaultBandsArePinned) {
  EXPECT_EQ(fields(kDefaults.band_of_ticket(0, {})), fields({6, 0, 10'737'418}));
  EXPECT_EQ(kDefaults.band_of_ticket(10'737'417, {}).length, 6);
  EXPECT_EQ(fields(kDefaults.band_of_ticket(10'737'418, {})), fields({7, 10'737'418, 354'334'801}));
  EXPECT_EQ(fields(kDefaults.band_of_number(10'737'418)), fields({7, 10'737'418, 354'334'801}));
}

TEST(Growth, DrawsFollowASpaceFilledOneByOne) {
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    const SmallSpace space(dice);
    const Growth& growth = space.growth;
    std::vector<int64_t> occupied(dice.between(0, 5));
    for (int64_t& count : occupied) count = dice.between(0, 20);

    std::vector<int64_t> held = occupied;
    held.resize(growth.max_length);
    int length = growth.min_length;
    int64_t first = 0;
    for (int64_t ticket = 0; ticket < 1000; ++ticket) {
      for (; length < growth.max_length && held[length - 1] >= space.quota(length); ++length) {
        ASSERT_EQ(growth.first_ticket_past(length, occupied), ticket);
        first = ticket;
      }
      const int64_t room = space.quota(length) - held[length - 1]++;
      const int64_t end = length == growth.max_length ? INT64_MAX : ticket + room;
      ASSERT_EQ(fields(growth.band_of_ticket(ticket, occupied)), fields({length, first, end}));
    }
  }
}

TEST(Growth, NumbersFitTheirLengthAndKeepToItsQuota) {
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    const SmallSpace space(dice);
    const Growth& growth = space.growth;
    const int64_t all = power(growth.radix, growth.max_length);
    int length = growth.min_length;
    int64_t first = 0;
    for (int64_t number = 0; number < all; ++number) {
      while (length < growth.max_length &&
             (number - first >= space.quota(length) || number >= power(growth.radix, length))) {
        ++length;
        first = number;
      }
      const Band band = growth.band_of_number(number);
      ASSERT_EQ(band.length, length);
      ASSERT_EQ(band.first, first);
      ASSERT_LT(number, band.end);
      ASSERT_LE(band.end, power(growth.radix, length));
    }
    EXPECT_EQ(growth.band_of_number(all).end, all);
  }
}

TEST(Growth, HugeSpacesSaturate) {
  const Growth widest{64, 200, 255, 1};
  EXPECT_TRUE(std::isinf(widest.count_codes(255)));
  EXPECT_EQ(fields(widest.band_of_ticket(INT64_MAX - 1, {})), fields({200, 0, INT64_MAX}));
  EXPECT_EQ(fields(widest.band_of_number(INT64_MAX - 1)), fields({200, 0, INT64_MAX}));
  EXPECT_EQ(widest.first_ticket_past(254, {}), INT64_MAX);
  EXPECT_EQ(kDefaults.band_of_ticket(INT64_MAX - 1, {}).length, 14);
  EXPECT_EQ(kDefaults.band_of_number(INT64_MAX).length, 32);
}

TEST(Growth, LengthsWithNoRoomAreSkipped) {
  EXPECT_EQ((Growth{2, 1, 32, 0.01}.band_of_ticket(0, {}).length), 7);
  EXPECT_EQ((Growth{2, 1, 32, 1e-300}.band_of_ticket(0, {}).length), 32);
  const std::vector<int64_t> overfull{0, 0, 0, 0, 0, INT64_MAX};
  EXPECT_EQ(fields(kDefaults.band_of_ticket(0, overfull)), fields({7, 0, 343'597'383}));
}

}  // namespace
}  // namespace shortcode
