
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/code.h"
#include "core/words.h"
#include "support.h"

namespace shortcode {
namespace {

class DefaultBlocked : public testing::Test {
 protected:
  std::vector<std::string_view> entries{default_blocked().begin(), default_blocked().end()};
  WordList list{entries};
};

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, is_letter);
}

TEST(DefaultWords, AreDistinctLowerCaseCodes) {
  for (const auto words : {default_reserved(), default_blocked(), blocked_in_1_0_0()}) {
    EXPECT_EQ(std::set(words.begin(), words.end()).size(), words.size());
    for (const std::string_view word : words) {
      EXPECT_FALSE(find_code_fault(word)) << word;
      EXPECT_EQ(word, lowered(word));
    }
  }
  for (const std::string_view route : {"admin", "api", "login", "logout", "app", "static"}) {
    EXPECT_EQ(std::ranges::count(default_reserved(), route), 1) << route;
  }
}

TEST_F(DefaultBlocked, BlocksAllThatTheFirstReleaseDid) {
  for (const std::string_view word : blocked_in_1_0_0()) {
    EXPECT_TRUE(list.find_fragment_end(word)) << word;
  }
}

// The figures are those of the released library's default_blocked().
TEST(DefaultWords, TheListOf110NeverChanges) {
  std::string joined;
  for (const std::string_view word : blocked_in_1_1_0()) joined.append(word).append(" ");
  uint32_t sum = 0;
  for (const char c : joined) sum = sum * 31 + to_byte(c);
  EXPECT_EQ(blocked_in_1_1_0().size(), 1523U);
  EXPECT_EQ(sum, 1410608834U);
}

TEST_F(DefaultBlocked, BlocksWholeWordsOfEachLanguage) {
  for (const std::string_view word :
       {"retard", "whore", "5hi7", "Scheisse", "putain", "maricon", "vaffanculo", "caralho",
        "klootzak", "kurwa", "chuj", "fitta", "knulla", "vittu", "blyat", "P1ZD4"}) {
    EXPECT_TRUE(list.find_fragment_end(word)) << word;
  }
}

// If one more letter can always become a digit, then every combination is there.
TEST_F(DefaultBlocked, HasEveryDigitSpellingThatKeepsALetter) {
  const std::multimap<char, char> digits{{'a', '4'}, {'e', '3'}, {'i', '1'}, {'l', '1'},
                                         {'o', '0'}, {'s', '5'}, {'t', '7'}, {'g', '9'},
                                         {'g', '6'}, {'b', '8'}, {'z', '2'}};
  for (const std::string_view entry : default_blocked()) {
    EXPECT_TRUE(has_letter(entry)) << entry;
    for (const auto& [letter, digit] : digits) {
      for (size_t i = 0; i < entry.size(); ++i) {
        if (entry[i] != letter) continue;
        std::string spelling(entry);
        spelling[i] = digit;
        EXPECT_EQ(list.contains(spelling), has_letter(spelling)) << spelling;
      }
    }
  }
}

// Every space stores the list, and every backend reads it.
TEST_F(DefaultBlocked, IsCompact) {
  EXPECT_LT(entries.size(), 1600U);
  for (const std::string_view entry : default_blocked()) {
    EXPECT_EQ(list.find_fragment_end(entry), entry.size()) << entry << " holds another entry";
    EXPECT_FALSE(list.find_fragment_end(entry.substr(1))) << entry << " ends in another entry";
  }
}

TEST_F(DefaultBlocked, CostsAtMostThreePercentOfSixCharacterCodes) {
  constexpr int kCodes = 100'000;
  Dice dice;
  for (const std::string_view name :
       {"unambiguous", "base36", "base62", "symbols:0123456789ABCDEFGHJKMNPQRSTVWXYZ"}) {
    const Alphabet alphabet = alphabet_named(name);
    int blocked = 0;
    for (int i = 0; i < kCodes; ++i) {
      if (list.find_fragment_end(dice.text(alphabet.symbols(), 6, 6))) ++blocked;
    }
    EXPECT_GT(blocked, 0) << name;
    EXPECT_LT(blocked, kCodes * 3 / 100) << name;
  }
}

}  // namespace
}  // namespace shortcode
