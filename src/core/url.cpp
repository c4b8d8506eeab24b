#include "core/url.h"

#include <curl/curl.h>

#include <array>

#include "core/url_parts.h"

namespace shortcode {
namespace {

using Kind = UrlFault::Kind;

std::string_view find_control_character(std::string_view url, Encoding encoding) {
  for (size_t i = 0; i < url.size(); ++i) {
    const unsigned char byte = to_byte(url[i]);
    if (byte >= 0x20 && byte < 0x7f) continue;
    if (byte <= 0x7f) return url.substr(i, 1);
    const bool is_c1 = encoding == Encoding::utf8 && byte == 0xc2 && i + 1 < url.size() &&
                       to_byte(url[i + 1]) >= 0x80 && to_byte(url[i + 1]) <= 0x9f;
    if (is_c1) return url.substr(i, 2);
  }
  return {};
}

// "localhost:3000/page" has the form of a scheme, but its writer left the scheme out.
bool is_host_and_port(const UrlParts& parts) {
  const std::string_view port = parts.rest.substr(0, parts.rest.find_first_of("/?#"));
  return !parts.has_authority && !port.empty() && port.size() <= 5 &&
         std::ranges::all_of(port, is_digit);
}

// Once control characters are ruled out any path will do, so libcurl sees only what precedes it.
std::optional<UrlFault> find_origin_fault(std::string_view origin) {
  static std::array<char, kMaxUrlBytes + 1> terminated;
  *std::ranges::copy(origin, terminated.begin()).out = '\0';

  CURLU* parser = curl_url();
  if (parser == nullptr) return UrlFault{Kind::out_of_memory};
  const CURLUcode result = curl_url_set(parser, CURLUPART_URL, terminated.data(), 0);
  curl_url_cleanup(parser);

  if (result == CURLUE_OK) return std::nullopt;
  if (result == CURLUE_OUT_OF_MEMORY) return UrlFault{Kind::out_of_memory};
  if (result == CURLUE_NO_HOST) return UrlFault{Kind::no_host};
  return UrlFault{Kind::malformed, curl_url_strerror(result)};
}

}  // namespace

std::optional<UrlFault> find_url_fault(std::string_view url,
                                       std::span<const std::string_view> schemes,
                                       Encoding encoding) {
  if (url.empty()) return UrlFault{Kind::empty};
  if (url.size() > kMaxUrlBytes) return UrlFault{Kind::too_long};
  if (const auto control = find_control_character(url, encoding); !control.empty()) {
    return UrlFault{Kind::control_character, control};
  }

  const UrlParts parts = split_url(url);
  if (parts.scheme.empty()) return UrlFault{Kind::no_scheme};
  const auto scheme_is = [&](std::string_view name) {
    return equal_ignoring_case(parts.scheme, name);
  };
  if (std::ranges::none_of(schemes, scheme_is)) {
    if (is_host_and_port(parts)) return UrlFault{Kind::no_scheme};
    return UrlFault{Kind::scheme_not_allowed, parts.scheme};
  }
  if (!scheme_is("https") && !scheme_is("http")) return std::nullopt;

  // libcurl forgives "https:/page", which a browser would follow on the shortener's own host.
  if (parts.authority.empty()) return UrlFault{Kind::no_host};
  if (parts.authority.find(' ') != std::string_view::npos) {
    return UrlFault{Kind::malformed, "There is a space in the host"};
  }
  return find_origin_fault(url.substr(0, url.size() - parts.rest.size()));
}

}  // namespace shortcode
