#include "core/check_symbol.h"

#include <array>
#include <bit>

namespace shortcode {
namespace {

// For each k, the polynomial that defines GF(2^k). A size that is twice an odd number needs none.
constexpr std::array<unsigned, 7> kPolynomials = {0,        0,         0b111,     0b1011,
                                                  0b1'0011, 0b10'0101, 0b100'0011};

// For an alphabet of 2^k times an odd number of symbols, each value is split in two: its low k
// bits, taken in GF(2^k), and the rest, taken modulo the odd number. The sum is doubled after each
// symbol. Both 2 and 2 - 1 are invertible in both parts, so a wrong value or a swap always changes
// the sum.
unsigned check_by_doubling(const Alphabet& alphabet, std::string_view symbols) {
  const auto size = static_cast<unsigned>(alphabet.size());
  const auto bits = static_cast<unsigned>(std::countr_zero(size));
  const unsigned field = 1U << bits;
  const unsigned odd = size >> bits;
  unsigned low = 0;
  unsigned high = 0;
  for (const char symbol : symbols) {
    const auto value = static_cast<unsigned>(alphabet.digit(symbol));
    low = (low ^ (value & (field - 1))) << 1U;
    if (low >= field) low ^= kPolynomials[bits];
    if (odd > 1) high = 2 * (high + (value >> bits)) % odd;
  }
  return (odd - high) % odd * field + low;
}

// No weighted sum catches every swap if the alphabet's size is twice an odd number, so those sizes
// use Gumm's scheme. The lower half of the values stand for the rotations of a polygon, and the
// upper half for its reflections. Every second rotation is counted from the other end.
unsigned check_by_reflecting(const Alphabet& alphabet, std::string_view symbols) {
  const int half = alphabet.size() / 2;
  int sign = 1;
  int sum = 0;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const int value = alphabet.digit(symbols[i]);
    if (value >= half) {
      sum += sign * value;
      sign = -sign;
    } else {
      sum += sign * ((symbols.size() - i) % 2 == 1 ? half - 1 - value : value);
    }
  }
  return (-sign * sum % half + half) % half + (sign < 0 ? half : 0);
}

}  // namespace

char check_symbol(const Alphabet& alphabet, std::string_view symbols) {
  return alphabet.symbol(alphabet.size() % 4 == 2 ? check_by_reflecting(alphabet, symbols)
                                                  : check_by_doubling(alphabet, symbols));
}

}  // namespace shortcode
