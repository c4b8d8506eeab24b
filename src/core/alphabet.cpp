#include "core/alphabet.h"

#include "core/code.h"

namespace shortcode {
namespace {

constexpr std::string_view kCustomPrefix = "symbols:";

// scripts/portable reads these lines too.
constexpr auto kNamed = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"unambiguous", "abcdefghijkmnpqrstuvwxyz23456789"},
    {"crockford", "0123456789ABCDEFGHJKMNPQRSTVWXYZ"},
    {"base36", "0123456789abcdefghijklmnopqrstuvwxyz"},
    {"base62", "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"},
});

std::optional<std::string_view> symbols_of(std::string_view specification) {
  for (const auto& [name, symbols] : kNamed) {
    if (specification == name) return symbols;
  }
  if (specification.starts_with(kCustomPrefix)) return specification.substr(kCustomPrefix.size());
  return std::nullopt;
}

}  // namespace

std::variant<Alphabet, AlphabetFault> Alphabet::parse(std::string_view specification) {
  using Kind = AlphabetFault::Kind;
  const auto symbols = symbols_of(specification);
  if (!symbols) return AlphabetFault{Kind::unknown_name, 0};

  // Only kMaxSize characters are allowed in codes, so distinct symbols cannot overflow the array.
  Alphabet alphabet;
  alphabet.is_named_ = !specification.starts_with(kCustomPrefix);
  for (const char symbol : *symbols) {
    const size_t offset = kCustomPrefix.size() + alphabet.size_;
    if (!is_code_character(symbol)) return AlphabetFault{Kind::bad_symbol, offset};
    if (alphabet.digit(symbol) >= 0) return AlphabetFault{Kind::repeated_symbol, offset};
    alphabet.symbols_[alphabet.size_] = symbol;
    alphabet.digits_[to_byte(symbol)] = ++alphabet.size_;
  }
  if (alphabet.size_ < 2) return AlphabetFault{Kind::too_few_symbols, 0};

  alphabet.needs_case_ = std::ranges::any_of(*symbols, [&](char symbol) {
    return is_upper(symbol) && alphabet.digit(to_lower(symbol)) >= 0;
  });
  for (char upper = 'A'; upper <= 'Z' && !alphabet.needs_case_; ++upper) {
    uint8_t& as_upper = alphabet.digits_[to_byte(upper)];
    uint8_t& as_lower = alphabet.digits_[to_byte(to_lower(upper))];
    as_upper = as_lower = std::max(as_upper, as_lower);
  }

  const size_t unbiased = alphabet.picks_.size() / alphabet.size_ * alphabet.size_;
  for (size_t i = 0; i < unbiased; ++i) alphabet.picks_[i] = alphabet.symbol(i % alphabet.size_);
  return alphabet;
}

std::optional<size_t> Alphabet::find_invalid_symbol(std::string_view code) const {
  for (size_t i = 0; i < code.size(); ++i) {
    if (digit(code[i]) < 0) return i;
  }
  return std::nullopt;
}

int Alphabet::width_of(uint64_t number) const {
  int width = 1;
  for (; number >= size_; number /= size_) ++width;
  return width;
}

void Alphabet::encode(Uint128 number, std::span<char> code) const {
  for (size_t i = code.size(); i > 0; --i, number /= size_) {
    code[i - 1] = symbol(static_cast<size_t>(number % size_));
  }
}

std::optional<uint64_t> Alphabet::decode(std::string_view code) const {
  if (code.empty()) return std::nullopt;
  Uint128 number = 0;
  for (const char c : code) {
    if (digit(c) < 0) return std::nullopt;
    number = number * size_ + digit(c);
    if (number > UINT64_MAX) return std::nullopt;
  }
  return static_cast<uint64_t>(number);
}

std::optional<uint64_t> Alphabet::count_codes(int length) const {
  uint64_t count = 1;
  for (int i = 0; i < length; ++i) {
    if (__builtin_mul_overflow(count, size_, &count)) return std::nullopt;
  }
  return count;
}

}  // namespace shortcode
