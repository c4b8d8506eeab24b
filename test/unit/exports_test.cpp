#include "core/cells.h"

#include <gtest/gtest.h>

#include "core/column_names.h"

namespace shortcode::exports {
namespace {

TEST(Exports, HeadersMatchInAnyCaseAndSpacing) {
  for (const char* typed : {"longUrl", "Long URL", " long_url ", "LONG-URL", "\"Long URL\""}) {
    EXPECT_TRUE(is_same_header(typed, "long url")) << typed;
  }
  for (const char* typed : {"url", "long url 2", "long", "", "löng url"}) {
    EXPECT_FALSE(is_same_header(typed, "long url")) << typed;
  }
}

TEST(Exports, HeadersAreOrderedByWhatCountsInThem) {
  for (const auto& [first, second] : {std::pair{"_a", "B"}, {"a-", "A 1"}, {"--", "a"}}) {
    EXPECT_LT(compare_headers(first, second), 0) << first;
    EXPECT_GT(compare_headers(second, first), 0) << first;
  }
}

TEST(Exports, TheUsualColumnNamesAreHeadersAndComeFirst) {
  for (const ColumnName& usual : usual_column_names()) {
    EXPECT_LT(find_known_header(usual.name)
                  .value_or(KnownHeader{"", Role::url, Quirk::none, SIZE_MAX})
                  .rank,
              find_known_header("End Date").value_or(KnownHeader{}).rank)
        << usual.name;
  }
}

TEST(Exports, OnlyTheStartOfAWordSpeaksOfALifetime) {
  for (const char* header : {"Promo end", "campaignEnds", "VALID THRU", "link_expires", "Start"})
    EXPECT_TRUE(speaks_of_lifetime(header)) << header;
  for (const char* header : {"last_send_date", "Attended", "updated_at", "CALENDAR", ""})
    EXPECT_FALSE(speaks_of_lifetime(header)) << header;
}

TEST(Exports, AnyDoubtfulMarkSwitchesALinkOff) {
  for (const char* cell : {"", "0", "f", "FALSE", "No", "NULL", "\\N"})
    EXPECT_FALSE(marks_as_switched_off(Role::off_if_true, cell)) << cell;
  for (const char* cell : {"1", "t", "True", "yes", "2024-01-01", "x"})
    EXPECT_TRUE(marks_as_switched_off(Role::off_if_true, cell)) << cell;
  EXPECT_TRUE(marks_as_switched_off(Role::off_if_false, "0"));
  EXPECT_FALSE(marks_as_switched_off(Role::off_if_false, "1"));
  EXPECT_TRUE(marks_as_switched_off(Role::off_if_filled, "0"));
  EXPECT_TRUE(marks_as_switched_off(Role::status, "Disabled"));
  EXPECT_FALSE(marks_as_switched_off(Role::status, "301"));
}

}  // namespace
}  // namespace shortcode::exports
