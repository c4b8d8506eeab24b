#include "core/url.h"

#include <gtest/gtest.h>

#include <array>
#include <string>

namespace shortcode {
namespace {

using UrlKind = UrlFault::Kind;

constexpr auto kSchemes = std::to_array<std::string_view>({"http", "https", "mailto", "tel"});

std::optional<UrlFault> fault_of(std::string_view url) {
  return find_url_fault(url, kSchemes, Encoding::utf8);
}

void expect_faults(UrlKind kind, std::initializer_list<std::string_view> urls) {
  for (const std::string_view url : urls) {
    const auto fault = fault_of(url);
    EXPECT_TRUE(fault && fault->kind == kind) << url;
  }
}

void expect_cause(std::string_view cause, std::initializer_list<std::string_view> urls) {
  expect_faults(UrlKind::malformed, urls);
  for (const std::string_view url : urls) {
    const std::string_view sentence = fault_of(url).value_or(UrlFault{}).culprit;
    EXPECT_NE(sentence.find(cause), std::string_view::npos) << url << ": " << sentence;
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
  expect_faults(UrlKind::empty, {""});
  std::string url = "https://example.com/";
  url.resize(65536, 'a');
  EXPECT_FALSE(fault_of(url));
  expect_faults(UrlKind::too_long, {url + "a"});
}

TEST(Url, AnOriginMayFillTheWholeLimit) {
  std::string url = "https://";
  url.resize(kMaxUrlBytes - 2, 'u');
  EXPECT_FALSE(fault_of(url + "@a"));
  expect_faults(UrlKind::no_host, {"https://"});
}

TEST(Url, RefusesEveryControlCharacterInAnyScheme) {
  for (int byte = 0; byte < 128; ++byte) {
    const std::string character(1, static_cast<char>(byte));
    for (const std::string start : {"https://example.com/", "mailto:"}) {
      const std::string url = start + character + "z";
      const auto fault = fault_of(url);
      ASSERT_EQ(fault.has_value(), byte < 32 || byte == 127) << byte;
      if (!fault) continue;
      EXPECT_EQ(fault->kind, UrlKind::control_character);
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
  expect_faults(UrlKind::no_scheme, {"example.com/page", "//example.com", "localhost:3000/page",
                                     "example.com:8080", "example.com/?to=https://a", ":a"});
  expect_faults(UrlKind::scheme_not_allowed, {"ftp://example.com", "httpx://a"});
  expect_faults(UrlKind::harmful_scheme, {"javascript:alert(1)", "data:text/html,a"});
  EXPECT_EQ(fault_of("JaVaScRiPt:alert(1)").value().culprit, "JaVaScRiPt");
  EXPECT_EQ(find_url_fault("https://a", {}, Encoding::utf8).value().kind,
            UrlKind::scheme_not_allowed);
}

TEST(Url, WebAddressesNeedAHost) {
  expect_faults(UrlKind::no_host,
                {"https://", "https:", "https:/page", "https:page", "https:///page", "https://?q",
                 "https://user@", "https://:443/"});
}

TEST(Url, AcceptsEveryFormOfHostAndPort) {
  for (const std::string authority : {"example.com.",
                                      "example.com.:8443",
                                      "localhost",
                                      "intranet:",
                                      "example.com:",
                                      "a:1",
                                      "a:65535",
                                      "a:0000000080",
                                      "-a-.example",
                                      "a~b.example",
                                      "3com.example",
                                      "1.2.3.example",
                                      "0x7g",
                                      "xn--bcher-kva.example",
                                      "例え。テスト",
                                      "例え。テスト。",
                                      "b%C3%BCcher.example",
                                      "ex%61mple.com",
                                      "a\u00adb",
                                      "😀.example",
                                      "255.255.255.255",
                                      "192.0.2.1.",
                                      "127.1",
                                      "1.2.65535",
                                      "4294967295",
                                      "0xC0.0250.0x.1",
                                      "[::]",
                                      "[2001:DB8::1]:",
                                      "[::ffff:192.0.2.1]:80",
                                      "[ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255]",
                                      "@a",
                                      ":@a",
                                      "me%40example.com:p:w@a"}) {
    for (const char* rest : {"", "/", "/page", "?q"}) {
      EXPECT_FALSE(fault_of("https://" + authority + rest)) << authority << rest;
    }
  }
}

TEST(Url, RefusesASecondScheme) {
  expect_cause("second scheme",
               {"http://https://example.com/page", "https://http://example.com", "HTTP://HTTPS://a",
                "https://https//x", "https://https:/example.com",
                "https://https:", "https://https://https://a", "https://htps://a",
                "https://ttps//a", "https://httpss:/a", "https://ftp://a", "https://git+ssh://a",
                "https://www.https://example.com", "https://example.comhttps://example.com/a",
                "https://example.comhttp//a", "https://user@https://a"});
}

TEST(Url, AcceptsWhatOnlyResemblesASecondScheme) {
  for (const std::string_view url :
       {"https://https.example.com//a", "http://http/page", "http://http:8080//a", "http://php//a",
        "http://localhost//a", "https://example.com://a", "https://[::1]://a", "https://http:pw@a",
        "https://web.archive.org/web/2020/https://example.com", "https://a?to=https://b"}) {
    EXPECT_FALSE(fault_of(url)) << url;
  }
}

TEST(Url, RefusesEmptyLabels) {
  expect_cause("only dots", {"https://.", "https://../a", "https://...:80", "https://u@.",
                             "https://%2e", "https://。", "https://．｡"});
  expect_cause("two dots", {"https://.example.com", "https://example..com", "https://example.com..",
                            "https://a.%2Eb", "https://a。.b", "https://a.\u200b.b"});
  expect_cause("invisible", {"https://\u00ad/", "https://%C2%AD/"});
}

TEST(Url, HostsFitInDns) {
  const std::string label(63, 'a');
  const std::string longest =
      "https://" + label + "." + label + "." + label + "." + label.substr(2);
  EXPECT_FALSE(fault_of(longest));
  EXPECT_FALSE(fault_of(longest + "."));
  expect_cause("253", {longest + "a", longest + "a.", longest + "." + label});
  expect_cause("63", {"https://a" + label, "https://a" + label + ".example"});
}

TEST(Url, HostsHoldOnlyTheCharactersOfNames) {
  for (const char c : std::string_view("!\"$%&'()*+,;<=>[\\]^`{|}")) {
    expect_cause("character", {std::string("https://a") + c + "z.example"});
  }
  expect_cause("character", {"https://a%2Fb", "https://a%3A80", "https://a%00", "https://a%25",
                             "https://a%4", "https://example.com：80", "https://example.c…",
                             "https://\ufffd", "https://a%80", "https://a%C3", "https://a%C3z",
                             "https://a%C2%85", "https://%E0%81%81", "https://%ED%A0%80"});
  expect_cause("space", {"https://exa mple.com", "https://a%20b", "https://a\u00a0b",
                         "https://a\u3000b", "https://my name@a"});
  expect_cause("backslash", {"https://example.com\\@example.org"});
  expect_cause("more than one @", {"https://me@example.com@example.org"});
}

TEST(Url, NumericHostsMustBeAddresses) {
  expect_cause("IPv4",
               {"https://1.2.3.256", "https://256.1.1.1", "https://1.2.3.4.5", "https://1.2.65536",
                "https://4294967296", "https://1.2.3.08", "https://0x100.1", "https://example.1",
                "https://example.0x1f.", "https://é.１"});
  expect_cause("IPv6", {"https://[", "https://[]", "https://[::1", "https://[x]/", "https://[::1]x",
                        "https://[1::2::3]", "https://[1:2:3]", "https://[192.0.2.1]",
                        "https://[fe80::1%25eth0]", "https://[" + std::string(99, ':') + "]"});
}

TEST(Url, PortsAreFrom1To65535) {
  expect_cause("port", {"https://a:0", "https://a:65536", "https://a:4294967376", "https://a:port",
                        "https://a:-1", "https://a:+1", "https://a:80:80",
                        "https://a::", "https://[::1]:x"});
}

TEST(Url, OneCharacterCanSpoilAnOrigin) {
  for (const auto& [good, bad] : {std::pair{"https://https/a", "https://https//a"},
                                  {"https://ftp:/a", "https://ftp://a"},
                                  {"https://a.", "https://a.."},
                                  {"https://a:01", "https://a:0"}}) {
    EXPECT_FALSE(fault_of(good)) << good;
    EXPECT_TRUE(fault_of(bad)) << bad;
  }
}

TEST(Url, AHostMustBeUtf8OnlyInThatEncoding) {
  EXPECT_FALSE(find_url_fault("https://\xe9", kSchemes, Encoding::other));
  EXPECT_TRUE(fault_of("https://\xe9"));
}

}  // namespace
}  // namespace shortcode
