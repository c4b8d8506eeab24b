#include "core/trim.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

TEST(Trim, RemovesAsciiSpaceAtBothEndsOnly) {
  for (const Encoding encoding : {Encoding::utf8, Encoding::other}) {
    EXPECT_EQ(trim_space(" \t\r\n\v\fa b\r\n ", encoding), "a b");
    EXPECT_EQ(trim_space(" \n", encoding), "");
    EXPECT_EQ(trim_space({}, encoding), "");
    EXPECT_EQ(trim_space("\b a \x0e", encoding), "\b a \x0e");
  }
}

TEST(Trim, RemovesWideSpaceInUtf8Only) {
  const std::string_view text = "\ufeff\u00a0a\u2003b\u200b\u3000";
  EXPECT_EQ(trim_space(text, Encoding::utf8), "a\u2003b");
  EXPECT_EQ(trim_space(text, Encoding::other), text);
}

TEST(Trim, NeverSplitsACharacter) {
  // These end in the same byte as a no-break space, a next line and an en quad.
  for (const std::string_view text : {"voilà", "Å", "À"}) {
    EXPECT_EQ(trim_space(text, Encoding::utf8), text);
  }
}

std::vector<std::string_view> readings_of(std::string_view text) {
  std::vector readings{text};
  while (const auto next = next_reading(readings.back(), Encoding::utf8)) readings.push_back(*next);
  return readings;
}

TEST(Trim, ReadingsForgiveOneThingAtATime) {
  const std::vector<std::string_view> expected = {" faq/) .", "faq/) .", "faq/) ",
                                                  "faq/)",    "faq/",    "faq"};
  EXPECT_EQ(readings_of(" faq/) ."), expected);
}

TEST(Trim, FindsSpaceAndControlCharactersInside) {
  for (const char* text : {"ab c", "ab\tc", "ab\x7f", "ab\u00a0c", "ab\u0085", "ab\u200bc"}) {
    EXPECT_EQ(find_space_or_control(text, Encoding::utf8), 2) << text;
  }
  EXPECT_FALSE(find_space_or_control("docs/café-日本", Encoding::utf8));
}

TEST(Trim, PastedCodesLoseOnlyTrailingPunctuation) {
  EXPECT_EQ(readings_of(" K7MQ2X/ ").back(), "K7MQ2X");
  EXPECT_EQ(readings_of("k7mq2x\u00a0!").back(), "k7mq2x");
  EXPECT_EQ(readings_of("favicon.ico").back(), "favicon.ico");
  EXPECT_EQ(readings_of("/a-_").back(), "/a-_");
  EXPECT_EQ(readings_of(" ... ").back(), "");
}

TEST(Trim, RecoversACodeFromAnySurroundings) {
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    const std::string code = dice.text(kCodeCharacters, 1, 8);
    std::string pasted = dice.text(" \t\n", 0, 3) + code;
    pasted += dice.text(".,;:!?)/ \r\n", 0, 6);
    ASSERT_EQ(readings_of(pasted).back(), code) << pasted;
  }
}

}  // namespace
}  // namespace shortcode
