#include "core/cells.h"

#include <gtest/gtest.h>

namespace shortcode::exports {
namespace {

NumericDate date_in(const char* text) {
  return read_numeric_date(text).value_or(NumericDate{});
}

std::tuple<int, int, int> day_in(const char* text, DateOrder order) {
  const auto [year, month, day] = date_in(text).read(order);
  return {year, month, day};
}

TEST(NumericDate, IsAmbiguousOnlyIfBothOrdersDiffer) {
  EXPECT_FALSE(date_in("1/2/2024").evident_order());
  EXPECT_TRUE(date_in("2/2/2024").evident_order());
  for (const char* text : {"13.02.24 9:30", "2/13/2024 9:30", "2024. 2. 13. 9:30"}) {
    EXPECT_EQ(day_in(text, date_in(text).evident_order().value_or(kDayFirst)),
              std::tuple(2024, 2, 13));
    EXPECT_EQ(date_in(text).rest, " 9:30");
  }
  for (const char* text : {"1/2", "1/2/202", "1/2024/3", "Feb 1 2024", ""}) {
    EXPECT_FALSE(read_numeric_date(text)) << text;
  }
}

TEST(NumericDate, APatternGivesOnlyTheOrder) {
  EXPECT_EQ(order_in_pattern("FMDD.FMMM.YYYY HH24:MI"), kDayFirst);
  EXPECT_EQ(order_in_pattern("Dy, Mon DD \"yy\" YY"), kMonthFirst);
  EXPECT_FALSE(order_in_pattern("YYYY-DDD"));
  EXPECT_EQ(day_in("12/06/27", kDayFirst), std::tuple(2027, 6, 12));
  EXPECT_EQ(day_in("12/06/70", kMonthFirst), std::tuple(1970, 12, 6));
  EXPECT_EQ(day_in("12/06/27", {'y', 'm', 'd'}), std::tuple(2012, 6, 27));
  EXPECT_EQ(day_in("2027-06-12", kDayFirst), std::tuple(2027, 6, 12));
}

}  // namespace
}  // namespace shortcode::exports
