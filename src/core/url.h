// Splitting, checking and comparing URLs.
#pragma once

#include "core/trim.h"

namespace shortcode {

constexpr bool is_scheme_character(char c) {
  return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.';
}

constexpr bool is_scheme(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_scheme_character);
}

// A URL cut at its delimiters. The parts are not checked.
struct UrlParts {
  std::string_view scheme;  // empty if there is none
  bool has_authority = false;
  std::string_view authority;  // user, host and port
  std::string_view rest;       // all that follows the parts above
};

constexpr UrlParts split_url(std::string_view url) {
  const size_t colon = url.find(':');
  if (colon == std::string_view::npos || !is_scheme(url.substr(0, colon))) {
    return {{}, false, {}, url};
  }
  const std::string_view scheme = url.substr(0, colon);
  url.remove_prefix(colon + 1);
  if (!url.starts_with("//")) return {scheme, false, {}, url};
  url.remove_prefix(2);
  size_t end = 0;
  while (end < url.size() && url[end] != '/' && url[end] != '?' && url[end] != '#') ++end;
  return {scheme, true, url.substr(0, end), url.substr(end)};
}

struct AuthorityParts {
  std::string_view user;  // with any password
  std::string_view host;
  bool has_port = false;  // true for a colon alone, too
  std::string_view port;
};

constexpr AuthorityParts split_authority(std::string_view authority) {
  std::string_view user;
  if (const size_t at_sign = authority.rfind('@'); at_sign != std::string_view::npos) {
    user = authority.substr(0, at_sign);
    authority.remove_prefix(at_sign + 1);
  }
  const size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  if (colon == std::string_view::npos) return {user, authority, false, {}};
  return {user, authority.substr(0, colon), true, authority.substr(colon + 1)};
}

constexpr size_t kMaxUrlBytes = 65536;

// In a list of schemes, this entry allows all except those that run code or read the visitor's own
// data.
constexpr std::string_view kAnyScheme = "*";

struct UrlFault {
  enum class Kind {
    empty,
    too_long,
    control_character,
    no_scheme,
    scheme_not_allowed,
    harmful_scheme,
    no_host,
    malformed
  };
  Kind kind;
  std::string_view culprit = {};  // the control character, the scheme, or a sentence on the cause
  char32_t character = 0;         // the one that makes a host malformed, if any
};

// Checks that a trimmed URL is fit to be stored and sent in a Location header.
std::optional<UrlFault> find_url_fault(std::string_view url,
                                       std::span<const std::string_view> schemes,
                                       Encoding encoding);

// The canonical form is at most this much longer than the URL.
constexpr size_t kCanonicalGrowth = 1;

// Returns the form in which URLs are compared and hashed. Indexes and codes depend on it, so it
// must never change. Text that is not a URL is copied to the buffer unchanged.
std::string_view canonicalize(std::string_view url, std::span<char> buffer);

}  // namespace shortcode
