// Character classes that mean the same in every locale, unlike those of <cctype>.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace shortcode {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c + ('a' - 'A')) : c;
}

constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

constexpr char to_upper(char c) {
  return is_lower(c) ? static_cast<char>(c - ('a' - 'A')) : c;
}

constexpr bool is_letter(char c) {
  return is_lower(to_lower(c));
}

constexpr unsigned char to_byte(char c) {
  return static_cast<unsigned char>(c);
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

constexpr bool is_among_ignoring_case(std::string_view word,
                                      std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](auto other) { return equal_ignoring_case(word, other); });
}

// Whether the text is one or more digits.
constexpr bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

}  // namespace shortcode
