#include "core/url.h"

#include <gtest/gtest.h>

#include <array>
#include <string>

namespace shortcode {
namespace {

using Kind = UrlFault::Kind;

constexpr auto kSchemes = std::to_array<std::string_view>({"http", "https", "mailto", "tel"});

std::optional<UrlFault> fault_of(std::string_view url) {
  return find_url_fault(url, kSchemes, Encoding::utf8);
}

void expect_faults(Kind kind, std::initializer_list<std::string_view> urls) {
  for (const std::string_view url : urls) {
    const auto fault = fault_of(url);
    EXPECT_TRUE(fault && fault->kind == kind) << url;
  }
}

TEST(Url, AcceptsWhatPeopleReallyPaste) {
  for (const std::string_view url :
       {"https://example.com/a%20b?q=c+d%2Be#f", "https://example.com/?x[]=1&x[]=2",
        "https://example.com/it's;a,b", "https://bücher.example/straße",
        "https://my_host.example:8443", "HTTPS://Example.com/Path", "http://[::1]:8080/",
        "http://user:secret@127.0.0.1", "https://example.com/100%", "https://example.com/a b",
        "https://example.com?q", "https://example.com#f", "mailto:me@example.com", "tel:112"}) {
    EXPECT_FALSE(fault_of(url)) << url;
  }
}

TEST(Url, HasOneTo65536Bytes) {
  expect_faults(Kind::empty, {""});
  std::string url = "https://example.com/";
  url.resize(65536, 'a');
  EXPECT_FALSE(fault_of(url));
  expect_faults(Kind::too_long, {url + "a"});
}

TEST(Url, AnOriginMayFillTheWholeLimit) {
  std::string url = "https://";
  url.resize(kMaxUrlBytes - 2, 'u');
  EXPECT_FALSE(fault_of(url + "@a"));
  expect_faults(Kind::no_host, {"https://"});
}

TEST(Url, RefusesEveryControlCharacterInAnyScheme) {
  for (int byte = 0; byte < 128; ++byte) {
    const std::string character(1, static_cast<char>(byte));
    for (const std::string start : {"https://example.com/", "mailto:"}) {
      const std::string url = start + character + "z";
      const auto fault = fault_of(url);
      ASSERT_EQ(fault.has_value(), byte < 32 || byte == 127) << byte;
      if (!fault) continue;
      EXPECT_EQ(fault->kind, Kind::control_character);
      EXPECT_EQ(fault->culprit, character);
    }
  }
}

TEST(Url, KnowsWideControlCharactersInUtf8Only) {
  const std::string_view url = "https://example.com/a\u0085b";
  EXPECT_EQ(fault_of(url).value().culprit, "\u0085");
  EXPECT_FALSE(find_url_fault(url, kSchemes, Encoding::other));
  EXPECT_FALSE(fault_of("https://example.com/\u00a0\u00c5"));
  EXPECT_FALSE(fault_of("https://example.com/\xc2/"));
}

TEST(Url, TellsAMissingSchemeFromAForbiddenOne) {
  expect_faults(Kind::no_scheme, {"example.com/page", "//example.com", "localhost:3000/page",
                                  "example.com:8080", "example.com/?to=https://a", ":a"});
  expect_faults(Kind::scheme_not_allowed,
                {"javascript:alert(1)", "data:text/html,a", "ftp://example.com", "httpx://a"});
  EXPECT_EQ(fault_of("JaVaScRiPt:alert(1)").value().culprit, "JaVaScRiPt");
  EXPECT_EQ(find_url_fault("https://a", {}, Encoding::utf8).value().kind, Kind::scheme_not_allowed);
}

TEST(Url, WebAddressesNeedAHost) {
  expect_faults(Kind::no_host, {"https://", "https:", "https:/page", "https:page", "https:///page",
                                "https://?q", "https://user@", "https://:443/"});
}

TEST(Url, WebAddressesMustParse) {
  expect_faults(Kind::malformed, {"https://exa mple.com", "https://example.com:99999",
                                  "https://example.com:port", "https://[::1", "https://[x]/"});
  EXPECT_FALSE(fault_of("https://example.com:port").value().culprit.empty());
}

}  // namespace
}  // namespace shortcode
