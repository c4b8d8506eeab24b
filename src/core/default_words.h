// The default word lists. They decide which codes a hash or a counter yields, so a space keeps its
// own copy.
#pragma once

#include <span>
#include <string_view>

namespace shortcode {

std::span<const std::string_view> default_reserved();

// The blocked words, with every spelling that swaps letters for the digits in words/digits.inc.
// Spellings with no letter left are omitted.
std::span<const std::string_view> default_blocked();

// The default lists of earlier releases, exactly as they were.
std::span<const std::string_view> blocked_in_1_1_0();
std::span<const std::string_view> blocked_in_1_0_0();

}  // namespace shortcode
