// Removing what copying and pasting leaves around a value.
#pragma once

#include <string_view>

namespace shortcode {

// Beyond ASCII, characters are only recognised in UTF-8.
enum class Encoding { utf8, other };

std::string_view trim_space(std::string_view text, Encoding encoding);

// Also drops the punctuation that follows a link in a sentence.
std::string_view trim_pasted_code(std::string_view text, Encoding encoding);

}  // namespace shortcode
