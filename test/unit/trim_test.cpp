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

TEST(Trim, PastedCodesLoseOnlyTrailingPunctuation) {
  EXPECT_EQ(trim_pasted_code(" K7MQ2X/ ", Encoding::utf8), "K7MQ2X");
  EXPECT_EQ(trim_pasted_code("k7mq2x\u00a0!", Encoding::utf8), "k7mq2x");
  EXPECT_EQ(trim_pasted_code("favicon.ico", Encoding::utf8), "favicon.ico");
  EXPECT_EQ(trim_pasted_code("/a-_", Encoding::utf8), "/a-_");
  EXPECT_EQ(trim_pasted_code(" ... ", Encoding::utf8), "");
}

TEST(Trim, RecoversACodeFromAnySurroundings) {
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    const std::string code = dice.text(kCodeCharacters, 1, 8);
    std::string pasted = dice.text(" \t\n", 0, 3) + code;
    pasted += dice.text(".,;:!?)/ \r\n", 0, 6);
    ASSERT_EQ(trim_pasted_code(pasted, Encoding::utf8), code) << pasted;
  }
}

}  // namespace
}  // namespace shortcode
