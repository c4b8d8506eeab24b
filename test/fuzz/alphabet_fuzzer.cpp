// Alphabet specifications.
#include <set>

#include "core/alphabet.h"
#include "support.h"

namespace shortcode {
namespace {

constexpr std::string_view kPrefix = "symbols:";

bool is_valid(std::string_view specification) {
  if (!specification.starts_with(kPrefix)) {
    return specification == "unambiguous" || specification == "crockford" ||
           specification == "base36" || specification == "base62";
  }
  const std::string_view symbols = specification.substr(kPrefix.size());
  return symbols.size() >= 2 && symbols.find_first_not_of(kCodeCharacters) == std::string::npos &&
         std::set(symbols.begin(), symbols.end()).size() == symbols.size();
}

void check_fault(std::string_view specification, const AlphabetFault& fault) {
  if (fault.kind == AlphabetFault::Kind::bad_symbol) {
    REQUIRE(specification.find_first_not_of(kCodeCharacters, kPrefix.size()) == fault.offset);
  } else if (fault.kind == AlphabetFault::Kind::repeated_symbol) {
    REQUIRE(specification.find(specification.at(fault.offset), kPrefix.size()) < fault.offset);
  }
}

void check_symbols(const Alphabet& alphabet) {
  const std::string lower = lowered(alphabet.symbols());
  REQUIRE(alphabet.needs_case() == (std::set(lower.begin(), lower.end()).size() < lower.size()));

  std::string picked;
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text(1, static_cast<char>(byte));
    const size_t place =
        alphabet.needs_case() ? alphabet.symbols().find(text) : lower.find(lowered(text));
    REQUIRE(alphabet.digit(text[0]) == static_cast<int>(place));
    picked += alphabet.pick(byte);
  }
  REQUIRE(std::ranges::count(picked, '\0') == 256 % alphabet.size());
  for (const char symbol : alphabet.symbols()) {
    REQUIRE(std::ranges::count(picked, symbol) == 256 / alphabet.size());
  }
}

void check_alphabet(std::string_view specification) {
  const auto parsed = Alphabet::parse(specification);
  const auto* alphabet = std::get_if<Alphabet>(&parsed);
  REQUIRE((alphabet != nullptr) == is_valid(specification));
  if (alphabet == nullptr) {
    check_fault(specification, std::get<AlphabetFault>(parsed));
    return;
  }
  REQUIRE(!specification.starts_with(kPrefix) ||
          specification.substr(kPrefix.size()) == alphabet->symbols());
  check_symbols(*alphabet);
}

}  // namespace
}  // namespace shortcode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shortcode::check_alphabet(shortcode::as_text(data, size));
  return 0;
}
