// The default word lists. They decide which codes a hash or a counter yields, so a space keeps its
// own copy.
#pragma once

#include <span>
#include <string_view>

namespace shortcode {

std::span<const std::string_view> default_reserved();

// Every spelling of the blocked words by words/digits.inc, but for those with no letter left.
std::span<const std::string_view> default_blocked();

std::span<const std::string_view> blocked_in_1_1_0();
std::span<const std::string_view> blocked_in_1_0_0();

}  // namespace shortcode
