// Seeded inputs, and plain stand-ins to compare the core with.
#pragma once

#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/alphabet.h"

namespace shortcode {

constexpr std::string_view kCodeCharacters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";

// Uses only the engine's raw output, which is the same in every standard library.
class Dice {
 public:
  uint64_t bits() { return engine_(); }

  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }

  // Small numbers are as likely as large ones.
  uint64_t any_magnitude() {
    const int dropped = between(0, 63);
    return bits() >> dropped;
  }

  std::string text(std::string_view characters, int min_size, int max_size) {
    std::string text(between(min_size, max_size), ' ');
    for (char& c : text) c = characters[bits() % characters.size()];
    return text;
  }

  std::vector<uint8_t> bytes(size_t size) {
    std::vector<uint8_t> bytes(size);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(bits());
    return bytes;
  }

 private:
  std::mt19937_64 engine_{20260101};
};

inline Alphabet alphabet_named(std::string_view specification) {
  return std::get<Alphabet>(Alphabet::parse(specification));
}

// 0-9, a-z, A-Z, _ and -, as far as the size reaches.
inline Alphabet alphabet_of_size(int size) {
  return alphabet_named("symbols:" + std::string(kCodeCharacters.substr(0, size)));
}

inline std::string encoded(const Alphabet& alphabet, Uint128 number, int length) {
  std::string code(length, ' ');
  alphabet.encode(number, code);
  return code;
}

// Tests run in the C locale.
inline std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

inline std::vector<uint8_t> from_hex(const std::string& hex) {
  std::vector<uint8_t> bytes;
  for (size_t i = 0; i < hex.size(); i += 2) {
    bytes.push_back(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

}  // namespace shortcode
