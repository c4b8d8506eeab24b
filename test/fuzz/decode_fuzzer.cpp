// Reading a code as a number, plain or scrambled. The first byte picks the size of the alphabet.
#include "core/alphabet.h"
#include "core/crypto.h"
#include "support.h"

namespace shortcode {
namespace {

std::optional<uint64_t> plain_decode(std::string_view code, std::string_view symbols) {
  uint64_t number = 0;
  for (const char c : code) {
    const size_t digit = symbols.find(c);
    if (digit == std::string_view::npos || number > (UINT64_MAX - digit) / symbols.size()) {
      return std::nullopt;
    }
    number = number * symbols.size() + digit;
  }
  return code.empty() ? std::nullopt : std::optional(number);
}

void check_unscramble(const Alphabet& alphabet, std::string code, std::string_view spelling) {
  const auto length = static_cast<int>(code.size());
  if (length < ff1::min_length(alphabet) || length > ff1::max_length(alphabet)) return;
  const std::array<uint8_t, 16> key{};
  REQUIRE(ff1::decrypt(key, {}, alphabet, code));
  REQUIRE(!alphabet.find_invalid_symbol(code));
  REQUIRE(ff1::encrypt(key, {}, alphabet, code));
  REQUIRE(code == spelling);
}

void check_decode(std::string_view input) {
  if (input.empty()) return;
  const std::string symbols(kCodeCharacters.substr(0, 2 + to_byte(input[0]) % 63));
  const auto alphabet = std::get<Alphabet>(Alphabet::parse("symbols:" + symbols));
  const std::string_view code = input.substr(1);
  const std::string spelling = symbols.size() > 36 ? std::string(code) : lowered(code);

  const auto invalid_symbol = alphabet.find_invalid_symbol(code);
  REQUIRE(invalid_symbol.value_or(std::string::npos) == spelling.find_first_not_of(symbols));
  if (!invalid_symbol) check_unscramble(alphabet, std::string(code), spelling);

  const auto number = alphabet.decode(code);
  REQUIRE(number == plain_decode(spelling, symbols));
  if (!number) return;
  std::string encoded(code.size(), ' ');
  alphabet.encode(*number, encoded);
  REQUIRE(encoded == spelling);
}

}  // namespace
}  // namespace shortcode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shortcode::check_decode(shortcode::as_text(data, size));
  return 0;
}
