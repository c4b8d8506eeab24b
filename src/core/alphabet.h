// The symbols that codes are made of, numbers written in them, and codes drawn from them.
#pragma once

#include <variant>

#include "core/ascii.h"

namespace shortcode {

using Uint128 = unsigned __int128;

struct AlphabetFault {
  enum class Kind { unknown_name, bad_symbol, repeated_symbol, too_few_symbols };
  Kind kind;
  size_t offset;  // of the symbol, in the specification
};

class Alphabet {
 public:
  static constexpr int kMaxSize = 64;

  // Takes "unambiguous", "crockford", "base36", "base62", or "symbols:" and the symbols.
  static std::variant<Alphabet, AlphabetFault> parse(std::string_view specification);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::string_view symbols() const { return {symbols_.data(), size_}; }
  [[nodiscard]] char symbol(size_t digit) const { return symbols_[digit]; }

  [[nodiscard]] bool is_named() const { return is_named_; }

  // Whether two symbols differ only in case. If none do, a letter is accepted in either case.
  [[nodiscard]] bool needs_case() const { return needs_case_; }

  // Returns the symbol's value, or -1 if the character is not in the alphabet.
  [[nodiscard]] int digit(char symbol) const { return digits_[to_byte(symbol)] - 1; }

  // Returns the offset of the first character that is not in the alphabet.
  [[nodiscard]] std::optional<size_t> find_invalid_symbol(std::string_view code) const;

  // How many symbols the number takes with no padding.
  [[nodiscard]] int width_of(uint64_t number) const;

  // Fills `code` with the number's low digits, padded on the left with the first symbol.
  void encode(Uint128 number, std::span<char> code) const;

  // Returns nothing if the code is empty, holds an invalid symbol or needs more than 64 bits.
  [[nodiscard]] std::optional<uint64_t> decode(std::string_view code) const;

  // size^length, or nothing if that needs more than 64 bits.
  [[nodiscard]] std::optional<uint64_t> count_codes(int length) const;

  // The symbol that a random byte picks, or 0 for the few bytes that would bias the choice.
  [[nodiscard]] char pick(uint8_t random_byte) const { return picks_[random_byte]; }

 private:
  std::array<char, kMaxSize> symbols_{};
  std::array<uint8_t, 256> digits_{};  // each symbol's value + 1, so that 0 means no symbol
  std::array<char, 256> picks_{};
  uint8_t size_ = 0;
  bool needs_case_ = false;
  bool is_named_ = false;
};

// Draws uniform random codes from a buffered source of random bytes.
class RandomBytes {
 public:
  using Source = void (*)(std::span<uint8_t>);

  explicit constexpr RandomBytes(Source source) : source_(source) {}

  uint8_t next() {
    if (left_ == 0) {
      source_(buffer_);
      left_ = buffer_.size();
    }
    return buffer_[--left_];
  }

  void draw_code(const Alphabet& alphabet, std::span<char> code) {
    for (char& symbol : code) {
      do {
        symbol = alphabet.pick(next());
      } while (symbol == 0);
    }
  }

  void discard() { left_ = 0; }

 private:
  Source source_;
  size_t left_ = 0;
  std::array<uint8_t, 2048> buffer_{};
};

}  // namespace shortcode
