// Character classes that mean the same in every locale, unlike those of <cctype>, and taking pieces
// from the front of a text.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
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
