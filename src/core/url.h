// Whether a URL is fit to be stored and sent in a Location header.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/trim.h"

namespace shortcode {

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

// The URL is already trimmed.
std::optional<UrlFault> find_url_fault(std::string_view url,
                                       std::span<const std::string_view> schemes,
                                       Encoding encoding);

}  // namespace shortcode
