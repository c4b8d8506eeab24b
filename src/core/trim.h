// Removing what copying and pasting leaves around a value.
#pragma once

#include "core/ascii.h"

namespace shortcode {

// Beyond ASCII, characters are only recognised in UTF-8.
enum class Encoding { utf8, other };

// Returns the size of the C0 or C1 control character that the text starts with, or 0. The text must
// not be empty.
constexpr size_t control_character_at(std::string_view text, Encoding encoding) {
  const unsigned char byte = to_byte(text[0]);
  if (byte >= 0x20 && byte < 0x7f) return 0;
  if (byte <= 0x7f) return 1;
  const bool is_c1 = encoding == Encoding::utf8 && byte == 0xc2 && text.size() > 1 &&
                     to_byte(text[1]) >= 0x80 && to_byte(text[1]) <= 0x9f;
  return is_c1 ? 2 : 0;
}

std::string_view trim_space(std::string_view text, Encoding encoding);

// The offset of the first white space or control character.
std::optional<size_t> find_space_or_control(std::string_view text, Encoding encoding);

// The size of the white space, dash, underscore or invisible mark that the text starts with, or 0.
size_t gap_at(std::string_view text, Encoding encoding);

// Removes the first character from the text, which must not be empty, and returns it. A full-width
// letter or digit, or an Arabic-Indic digit, is returned as its ASCII twin. Of any other character,
// only one byte is taken.
char take_as_ascii(std::string_view& text, Encoding encoding);

// Returns the next, more forgiving reading of a pasted code. It drops the surrounding white space
// or, if there is none, one final punctuation mark such as follows a link in a sentence. Returns
// nothing if there is neither.
std::optional<std::string_view> next_reading(std::string_view text, Encoding encoding);

}  // namespace shortcode
