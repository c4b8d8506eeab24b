#include "core/words.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

void expect_all(bool expected, std::initializer_list<std::string_view> codes) {
  for (const std::string_view code : codes) {
    EXPECT_EQ(reads_as_number_or_date(code), expected) << code;
  }
}

TEST(Spreadsheet, ReadsNumbers) {
  expect_all(true, {"2345", "0012", "2223e5", "2223E5", "12e-3", "-123", "123-"});
}

TEST(Spreadsheet, ReadsDates) {
  expect_all(true, {"26feb5", "26FEB5", "mar3", "3march", "sept22", "december2020", "1-2-3",
                    "2020-01-31", "2-Jan", "may1st", "22nd-jun", "mon3feb", "20200131t1200"});
}

TEST(Spreadsheet, ReadsTimes) {
  expect_all(true, {"11am", "11PM", "930a", "930p"});
}

TEST(Spreadsheet, ReadsTruthValuesOnlyOnTheirOwn) {
  expect_all(true, {"true", "FALSE", "True"});
  expect_all(false, {"true1", "1true", "truer", "fals"});
}

TEST(Spreadsheet, JudgesTheShapeAndNotTheValues) {
  expect_all(true, {"99feb99", "77pm", "9e9999"});
}

TEST(Spreadsheet, LeavesOtherText) {
  expect_all(false, {"", "-", "k7mq2x", "2345x", "x2345", "12_34", "0x1f", "26fe5", "26febx",
                     "26marchh", "12ee3", "SUMMER-2345"});
}

TEST(Spreadsheet, NeedsANumberBesideANameAndBeforeASuffix) {
  expect_all(false, {"march", "jan-feb", "e234", "am11", "-e23"});
}

TEST(Spreadsheet, CostsFewCodes) {
  constexpr int kCodes = 100'000;
  Dice dice;
  const Alphabet alphabet = alphabet_named("unambiguous");
  int shunned = 0;
  for (int i = 0; i < kCodes; ++i) {
    if (reads_as_number_or_date(dice.text(alphabet.symbols(), 6, 6))) ++shunned;
  }
  EXPECT_GT(shunned, 0);
  EXPECT_LT(shunned, kCodes / 400);
}

}  // namespace
}  // namespace shortcode
