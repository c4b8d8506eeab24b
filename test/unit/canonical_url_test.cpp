#include "core/url.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

std::string canonical(std::string_view url) {
  std::vector<char> buffer(url.size() + kCanonicalGrowth);
  return std::string(canonicalize(url, buffer));
}

TEST(CanonicalUrl, ChangesArePinned) {
  EXPECT_EQ(canonical("HTTP://Example.com:80"), "http://example.com/");
  EXPECT_EQ(canonical("https://EXAMPLE.com:443?Q#F"), "https://example.com/?Q#F");
  EXPECT_EQ(canonical("http://Me:P@ss@Host:80/A"), "http://Me:P@ss@host/A");
  EXPECT_EQ(canonical("http://[::ABCD]:80"), "http://[::abcd]/");
  EXPECT_EQ(canonical("https://BÜCHER.example"), "https://bÜcher.example/");
  EXPECT_EQ(canonical("MAILTO:Me@Example.com"), "mailto:Me@Example.com");
  EXPECT_EQ(canonical("MyApp://Open"), "myapp://open/");
}

TEST(CanonicalUrl, EveryOtherByteIsKept) {
  for (const std::string_view url :
       {"", "Example.com/Page", "://X", "http://a:443/", "https://a:80/", "http://a:8080/",
        "http://a:180/", "http://[::80]/", "http://a/Doc/../%7e%7E//?B=1&a=2#X", "http://a/?",
        "http://a/:80", "http://a/?to=HTTP://B@C:80", "http://a./"}) {
    EXPECT_EQ(canonical(url), url);
  }
}

TEST(CanonicalUrl, AgreesWithAUrlBuiltFromItsParts) {
  Dice dice;
  for (int i = 0; i < 5000; ++i) {
    const bool secure = i % 2 == 0;
    const std::string scheme = secure ? "htTPs://" : "HttP://";
    const std::string user = i % 3 == 0 ? dice.text("aZ:", 0, 4) + "@" : "";
    const std::string host = dice.text("aZ08.-", 1, 6);
    const std::string port = std::array{"", ":80", ":443", ":8443"}[dice.between(0, 3)];
    const std::string path = i % 5 == 0 ? "" : "/" + dice.text("aZ/%@:", 0, 5);
    const std::string query = i % 7 < 3 ? "" : "?" + dice.text("aZ/@#", 0, 5);

    std::string url;
    for (const std::string& part : {scheme, user, host, port, path, query}) url += part;
    std::string expected = lowered(scheme) + user + lowered(host);
    if (port != (secure ? ":443" : ":80")) expected += port;
    expected += (path.empty() ? "/" : path) + query;
    ASSERT_EQ(canonical(url), expected);
    ASSERT_EQ(canonical(expected), expected);
  }
}

}  // namespace
}  // namespace shortcode
