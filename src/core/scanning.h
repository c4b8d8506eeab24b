// Taking pieces from the front of a text.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "core/ascii.h"

namespace shortcode {

// Takes the digits that the text starts with.
inline std::string_view take_digits(std::string_view& text) {
  const std::string_view digits =
      text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

// Takes one character, if it is among these.
inline bool take_any(std::string_view& text, std::string_view characters) {
  const bool is_there = !text.empty() && characters.find(text[0]) != std::string_view::npos;
  if (is_there) text.remove_prefix(1);
  return is_there;
}

// Takes a percent escape such as %2F, if the text starts with one, and returns its byte.
inline std::optional<unsigned char> take_percent_escape(std::string_view& text) {
  if (text.size() < 3 || text[0] != '%') return std::nullopt;
  unsigned char byte = 0;
  const char* end = text.data() + 3;
  if (std::from_chars(end - 2, end, byte, 16).ptr != end) return std::nullopt;
  text.remove_prefix(3);
  return byte;
}

inline int number_in(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

}  // namespace shortcode
