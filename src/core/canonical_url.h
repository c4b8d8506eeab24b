// The form in which URLs are compared and hashed. Indexes and codes depend on it: it never changes.
#pragma once

#include <span>
#include <string_view>

namespace shortcode {

// The canonical form is at most this much longer than the URL.
constexpr size_t kCanonicalGrowth = 1;

// Takes any text. What is no URL comes back as it is.
std::string_view canonicalize(std::string_view url, std::span<char> buffer);

}  // namespace shortcode
