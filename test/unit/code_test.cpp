#include "core/code.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

using CodeKind = CodeFault::Kind;

int sign(int number) {
  return static_cast<int>(number > 0) - static_cast<int>(number < 0);
}

void expect_code_fault(std::string_view text, CodeKind kind, size_t offset) {
  const auto fault = find_code_fault(text);
  ASSERT_TRUE(fault) << text;
  EXPECT_EQ(fault->kind, kind) << text;
  EXPECT_EQ(fault->offset, offset) << text;
}

TEST(Code, HoldsExactlyTheSixtyFourCharacters) {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text(1, static_cast<char>(byte));
    EXPECT_EQ(!find_code_fault(text), kCodeCharacters.find(text) != std::string::npos) << byte;
  }
}

TEST(Code, HasOneTo255Characters) {
  expect_code_fault("", CodeKind::empty, 0);
  EXPECT_FALSE(find_code_fault(std::string(255, 'a')));
  expect_code_fault(std::string(256, 'a'), CodeKind::too_long, 255);
  expect_code_fault(std::string(255, 'a') + "!", CodeKind::too_long, 255);
}

TEST(Code, FaultPointsAtTheFirstBadCharacter) {
  expect_code_fault("my link!", CodeKind::bad_character, 2);
  expect_code_fault("café", CodeKind::bad_character, 3);
  expect_code_fault(std::string_view("a\0b", 3), CodeKind::bad_character, 1);
  expect_code_fault("/" + std::string(300, 'a'), CodeKind::bad_character, 0);
}

TEST(Code, OrderIsPinned) {
  const std::vector<std::string_view> ascending{"-", "0",  "007", "7", "_",
                                                "A", "a-", "aa",  "B", "z"};
  for (size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_LT(compare_codes(ascending[i - 1], ascending[i]), 0) << ascending[i];
  }
  EXPECT_EQ(sort_key("Ab-"), 0x61622d0000000000U);
  EXPECT_EQ(sort_key("ABCDEFGHI"), 0x6162636465666768U);
}

TEST(Code, ComparesAsLowerCaseBytes) {
  Dice dice;
  for (int i = 0; i < 50'000; ++i) {
    const std::string prefix = dice.text(kCodeCharacters, 0, 9);
    const std::string a = prefix + dice.text("aAzZ_-0[\xc3\xe3", 0, 3);
    const std::string b = lowered(prefix) + dice.text("aAzZ_-0[\xc3\xe3", 0, 3);
    const int order = sign(lowered(a).compare(lowered(b)));
    ASSERT_EQ(sign(compare_codes(a, b)), order) << a << " " << b;
    ASSERT_EQ(sort_key(a) <=> sort_key(b), lowered(a).substr(0, 8) <=> lowered(b).substr(0, 8));
  }
}

TEST(Code, FoldsToLowerCaseUpToTheLimit) {
  Dice dice;
  CodeBuffer buffer;
  for (int i = 0; i < 1000; ++i) {
    const std::string text = dice.text(kCodeCharacters, 0, 300);
    ASSERT_EQ(fold_code(text, buffer), lowered(text).substr(0, 255));
  }
}

}  // namespace
}  // namespace shortcode
