#include "core/ascii.h"

#include <gtest/gtest.h>

#include <cctype>

namespace shortcode {
namespace {

TEST(Ascii, AgreesWithTheCLocaleOnEveryByte) {
  for (int byte = 0; byte < 256; ++byte) {
    SCOPED_TRACE(byte);
    const auto c = static_cast<char>(byte);
    EXPECT_EQ(to_byte(c), byte);
    EXPECT_EQ(is_digit(c), std::isdigit(byte) != 0);
    EXPECT_EQ(is_upper(c), std::isupper(byte) != 0);
    EXPECT_EQ(is_letter(c), std::isalpha(byte) != 0);
    EXPECT_EQ(to_byte(to_lower(c)), std::tolower(byte));
  }
}

TEST(Ascii, OnlyAsciiLettersHaveCase) {
  EXPECT_TRUE(equal_ignoring_case("HttpS", "hTTPs"));
  EXPECT_TRUE(equal_ignoring_case("", ""));
  EXPECT_FALSE(equal_ignoring_case("http", "https"));
  EXPECT_FALSE(equal_ignoring_case("[", "{"));
  EXPECT_FALSE(equal_ignoring_case("É", "é"));
}

}  // namespace
}  // namespace shortcode
