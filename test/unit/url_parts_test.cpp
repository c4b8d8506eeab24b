#include "core/url.h"

#include <gtest/gtest.h>

#include <regex>

#include "support.h"

namespace shortcode {
namespace {

TEST(UrlParts, SchemesStartWithALetter) {
  for (const std::string_view text : {"a", "HTTP", "git+ssh", "com.example-app2"}) {
    EXPECT_TRUE(is_scheme(text)) << text;
  }
  for (const std::string_view text : {"", "2a", "+a", "a_b", "a b", "http:", "é"}) {
    EXPECT_FALSE(is_scheme(text)) << text;
  }
}

TEST(UrlParts, AgreeWithARegularExpression) {
  const std::regex pattern("(?:([A-Za-z][A-Za-z0-9+.-]*):(//([^/?#]*))?)?(.*)");
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    std::string url = dice.text("aZ1+_", 0, 2) + (i % 2 == 0 ? "://" : "");
    url += dice.text("a:/?#@", 0, 6);
    std::smatch match;
    ASSERT_TRUE(std::regex_match(url, match, pattern));
    const UrlParts parts = split_url(url);
    ASSERT_EQ(parts.scheme, match.str(1)) << url;
    ASSERT_EQ(parts.has_authority, match[2].matched) << url;
    ASSERT_EQ(parts.authority, match.str(3)) << url;
    ASSERT_EQ(parts.rest, match.str(4)) << url;
  }
}

TEST(UrlParts, AuthoritiesAgreeWithARegularExpression) {
  const std::regex pattern(R"((?:(.*)@)?(\[[^\]]*$|\[[^\]]*\][^:]*|[^:]*)(:(.*))?)");
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    const std::string authority = dice.text("a1:@[]", 0, 8);
    std::smatch match;
    ASSERT_TRUE(std::regex_match(authority, match, pattern));
    const AuthorityParts parts = split_authority(authority);
    ASSERT_EQ(parts.user, match.str(1)) << authority;
    ASSERT_EQ(parts.host, match.str(2)) << authority;
    ASSERT_EQ(parts.has_port, match[3].matched) << authority;
    ASSERT_EQ(parts.port, match.str(4)) << authority;
  }
}

}  // namespace
}  // namespace shortcode
