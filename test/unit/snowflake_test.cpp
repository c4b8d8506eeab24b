#include "core/numbering.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

constexpr int64_t kLastMillisecond = snowflake::kMilliseconds - 1;

std::optional<uint64_t> number_of(int64_t millisecond, int32_t node, int32_t sequence) {
  return snowflake::blocks_of(node).number_at(snowflake::first_ticket_at(millisecond) + sequence);
}

TEST(Snowflake, Has41BitsOfTime13OfNodeAnd10OfSequence) {
  Dice dice;
  for (int i = 0; i < 10'000; ++i) {
    const uint64_t number = dice.any_magnitude();
    const auto [millisecond, node, sequence] = snowflake::split(number);
    ASSERT_EQ(millisecond, number >> 23U);
    ASSERT_EQ(node, number >> 10U & 8191U);
    ASSERT_EQ(sequence, number & 1023U);
    ASSERT_EQ(number_of(millisecond, node, sequence), number);
  }
}

TEST(Snowflake, AFullMillisecondSpillsIntoTheNext) {
  EXPECT_EQ(number_of(5, 7, 1024), number_of(6, 7, 0));
}

TEST(Snowflake, CodesKeepRisingThroughTheTopBit) {
  const Alphabet base36 = alphabet_named("base36");
  const int width = base36.width_of(UINT64_MAX);
  const Numbering numbering{base36, snowflake::blocks_of(0), width, width, UINT64_MAX};
  const int64_t halfway = snowflake::first_ticket_at(snowflake::kMilliseconds / 2);
  CodeBuffer before;
  CodeBuffer after;
  const std::string_view code = numbering.spell(halfway, after).value();
  EXPECT_LT(numbering.spell(halfway - 1, before).value(), code);
  EXPECT_EQ(base36.decode(code), uint64_t{1} << 63U);
  EXPECT_EQ(numbering.ticket_of(code), halfway);
  EXPECT_EQ(snowflake::split(uint64_t{1} << 63U).millisecond, snowflake::kMilliseconds / 2);
}

TEST(Snowflake, EndsAfterTheLastMillisecond) {
  EXPECT_EQ(number_of(kLastMillisecond, 8191, 1023), UINT64_MAX);
  EXPECT_EQ(number_of(kLastMillisecond, 0, 1024), std::nullopt);
  EXPECT_EQ(number_of(INT64_MAX, 0, 0), std::nullopt);
}

TEST(Snowflake, TimeBeforeTheEpochCountsAsTheEpoch) {
  EXPECT_EQ(snowflake::first_ticket_at(-1), 0);
  EXPECT_EQ(snowflake::first_ticket_at(INT64_MIN), 0);
}

}  // namespace
}  // namespace shortcode
