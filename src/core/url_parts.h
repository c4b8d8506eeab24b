// Cutting a URL at its delimiters, without checking the parts.
#pragma once

#include <algorithm>
#include <string_view>

#include "core/ascii.h"

namespace shortcode {

constexpr bool is_scheme_character(char c) {
  return is_letter(c) || is_digit(c) || c == '+' || c == '-' || c == '.';
}

constexpr bool is_scheme(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_scheme_character);
}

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

}  // namespace shortcode
