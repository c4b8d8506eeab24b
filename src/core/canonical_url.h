// The form in which URLs are compared and hashed. Indexes and codes depend on it, so it must never
// change.
#pragma once

#include <span>
#include <string_view>

namespace shortcode {

// The canonical form is at most this much longer than the URL.
constexpr size_t kCanonicalGrowth = 1;

// Accepts any text. Text that is not a URL is copied to the buffer unchanged.
std::string_view canonicalize(std::string_view url, std::span<char> buffer);

}  // namespace shortcode
