#include "core/words.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

TEST(Words, AnEmptyListMatchesNothing) {
  for (const WordList& list : {WordList(), WordList(std::span<std::string_view>())}) {
    EXPECT_FALSE(list.contains(""));
    EXPECT_FALSE(list.contains("admin"));
    EXPECT_EQ(list.find_fragment_end("admin"), std::nullopt);
  }
}

TEST(Words, ContainsMatchesWholeCodesInAnyCase) {
  std::vector<std::string_view> words{"login", "api", "a_b"};
  const WordList list(words);
  EXPECT_TRUE(list.contains("LogIn"));
  EXPECT_TRUE(list.contains("A_B"));
  EXPECT_FALSE(list.contains("apis"));
  EXPECT_FALSE(list.contains("xapi"));
  EXPECT_FALSE(list.contains(""));
}

TEST(Words, TheEarliestEndWinsOverTheEarliestStart) {
  std::vector<std::string_view> words{"abcde", "cd"};
  EXPECT_EQ(WordList(words).find_fragment_end("xABCDEx"), 5U);
}

TEST(Words, AgreeWithPlainSearch) {
  Dice dice;
  for (int i = 0; i < 300; ++i) {
    // q and 1 look the same to the filter.
    std::vector<std::string> texts(dice.between(1, 8));
    for (std::string& text : texts) text = dice.text("aq1_", 1 + i % 4, 5);
    std::vector<std::string_view> words(texts.begin(), texts.end());
    const WordList list(words);

    for (int j = 0; j < 200; ++j) {
      const std::string code = dice.text("aAqQ1_", 0, 9);
      std::optional<size_t> earliest;
      for (const std::string& text : texts) {
        const size_t start = lowered(code).find(text);
        if (start == std::string::npos) continue;
        earliest = std::min(earliest.value_or(SIZE_MAX), start + text.size());
      }
      ASSERT_EQ(list.find_fragment_end(code), earliest) << code;
      ASSERT_EQ(list.contains(code), std::ranges::count(texts, lowered(code)) > 0) << code;
    }
  }
}

TEST(Words, LongWordsWithTheSameTailAreToldApart) {
  std::vector<std::string_view> words{"a-long-word-with-a-tail", "tall"};
  const WordList list(words);
  EXPECT_EQ(list.find_fragment_end("xA-LONG-word-with-a-tailx"), 24U);
  EXPECT_EQ(list.find_fragment_end("xb-long-word-with-a-tailx"), std::nullopt);
  EXPECT_TRUE(list.contains("A-long-word-with-a-tail"));
  EXPECT_FALSE(list.contains("b-long-word-with-a-tail"));
}

}  // namespace
}  // namespace shortcode
