// Removing what copying and pasting leaves around a value.
#pragma once

#include <optional>
#include <string_view>

namespace shortcode {

// Beyond ASCII, characters are only recognised in UTF-8.
enum class Encoding { utf8, other };

std::string_view trim_space(std::string_view text, Encoding encoding);

// A pasted code, read a little more forgivingly: without its surrounding white space, or else
// without one mark of the punctuation that follows a link in a sentence. Nothing if it has neither.
std::optional<std::string_view> next_reading(std::string_view text, Encoding encoding);

}  // namespace shortcode
