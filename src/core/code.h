// What a code may hold, and how codes compare. Indexes store this order, so it never changes.
#pragma once

#include "core/ascii.h"

namespace shortcode {

constexpr int kMaxCodeLength = 255;

// Long enough for any code.
using CodeBuffer = std::array<char, kMaxCodeLength>;

constexpr bool is_code_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '-';
}

struct CodeFault {
  enum class Kind { empty, bad_character, too_long };
  Kind kind;
  size_t offset;  // of the bad character
};

// Reads no further than the length limit, however long the text is.
constexpr std::optional<CodeFault> find_code_fault(std::string_view text) {
  if (text.empty()) return CodeFault{CodeFault::Kind::empty, 0};
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == kMaxCodeLength) return CodeFault{CodeFault::Kind::too_long, i};
    if (!is_code_character(text[i])) return CodeFault{CodeFault::Kind::bad_character, i};
  }
  return std::nullopt;
}

// Case is folded by a table, because the CPU cannot predict a branch on the characters of random
// codes.
inline constexpr auto kFoldedBytes = [] {
  std::array<unsigned char, 256> folded{};
  for (size_t i = 0; i < folded.size(); ++i) folded[i] = to_byte(to_lower(static_cast<char>(i)));
  return folded;
}();

// Compares the lower-case spellings bytewise. It accepts any text, because queries compare text
// with codes.
constexpr int compare_codes(std::string_view a, std::string_view b) {
  const size_t shared = std::min(a.size(), b.size());
  for (size_t i = 0; i < shared; ++i) {
    const int difference = kFoldedBytes[to_byte(a[i])] - kFoldedBytes[to_byte(b[i])];
    if (difference != 0) return difference;
  }
  return static_cast<int>(a.size() > shared) - static_cast<int>(b.size() > shared);
}

// Returns the first eight bytes, in lower case, as a number. Two keys that differ are in the same
// order as compare_codes gives their codes.
constexpr uint64_t sort_key(std::string_view code) {
  uint64_t key = 0;
  const size_t size = std::min(code.size(), sizeof key);
  for (size_t i = 0; i < size; ++i) key |= uint64_t{kFoldedBytes[to_byte(code[i])]} << (56 - 8 * i);
  return key;
}

// The lower-case spelling, cut at the length limit.
constexpr std::string_view fold_code(std::string_view code, CodeBuffer& buffer) {
  const size_t size = std::min(code.size(), buffer.size());
  for (size_t i = 0; i < size; ++i) buffer[i] = static_cast<char>(kFoldedBytes[to_byte(code[i])]);
  return {buffer.data(), size};
}

}  // namespace shortcode
