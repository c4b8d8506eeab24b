#include "core/exports.h"

#include <gtest/gtest.h>

#include <string>

namespace shortcode::exports {
namespace {

std::string decoded(std::string_view text) {
  std::string buffer(text.size(), '\0');
  return std::string(percent_decode(text, buffer));
}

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

TEST(Exports, NoHeaderHasTwoRoles) {
  for (const KnownHeader& a : known_headers()) {
    for (const KnownHeader& b : known_headers())
      EXPECT_EQ(is_same_header(a.name, b.name), &a == &b);
  }
}

TEST(Exports, CodesAreCutFromShortUrls) {
  for (const char* cell : {"https://sho.rt/a/b.c", "sho.rt/a/b.c", "http://sho.rt/a/b.c?x=1#y"}) {
    const ShortLink link = cut_code(cell, Role::short_url);
    EXPECT_EQ(link.host, "sho.rt") << cell;
    EXPECT_EQ(link.code, "a/b.c") << cell;
    EXPECT_TRUE(link.is_escaped);
  }
  for (const char* cell : {"https://sho.rt", "sho.rt/", "sho.rt", ""}) {
    EXPECT_EQ(cut_code(cell, Role::short_url).code, "") << cell;
  }
}

TEST(Exports, OnlyAPathLosesItsSlashes) {
  EXPECT_EQ(cut_code("/faq/", Role::path).code, "faq");
  EXPECT_EQ(cut_code("faq/", Role::path).code, "faq/");
  EXPECT_EQ(cut_code("/", Role::path).code, "");
  EXPECT_EQ(cut_code("/faq/", Role::code).code, "/faq/");
}

TEST(Exports, PercentEscapesAreDecodedOnce) {
  EXPECT_EQ(decoded("caf%C3%a9"), "café");
  EXPECT_EQ(decoded("%2541"), "%41");
  for (const char* kept : {"100%", "%4", "%zz", "%4z", "%-1", "a+b"})
    EXPECT_EQ(decoded(kept), kept);
}

TEST(Exports, SpreadsheetNumbersAreToldFromCodes) {
  for (const char* cell : {"2.22E+08", "2,22E+08", "1E+05", "1.5e-07", "1E-05"}) {
    EXPECT_TRUE(is_spreadsheet_number(cell)) << cell;
  }
  for (const char* cell : {"2223e5", "1e-05", "v1.2", "1.E+08", "2.22E+08x", "12", ""}) {
    EXPECT_FALSE(is_spreadsheet_number(cell)) << cell;
  }
}

TEST(Exports, ADateIsAmbiguousOnlyIfBothOrdersDiffer) {
  const auto read = [](const char* text) {
    return read_numeric_date(text).value_or(NumericDate{});
  };
  EXPECT_TRUE(read("1/2/2024").is_ambiguous());
  EXPECT_FALSE(read("2/2/2024").is_ambiguous());
  for (const char* text : {"13.02.24 9:30", "2/13/2024 9:30", "13-2-2024 9:30"}) {
    const NumericDate date = read(text);
    EXPECT_FALSE(date.is_ambiguous()) << text;
    EXPECT_EQ(std::tuple(date.year, date.month(), date.day(), date.time),
              std::tuple(2024, 2, 13, " 9:30"));
  }
  for (const char* text : {"2024-02-01", "1/2", "1/2/202", "Feb 1 2024", ""}) {
    EXPECT_FALSE(read_numeric_date(text)) << text;
  }
}

}  // namespace
}  // namespace shortcode::exports
