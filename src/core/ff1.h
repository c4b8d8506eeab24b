// FF1 format-preserving encryption (NIST SP 800-38G) over OpenSSL's AES.
#pragma once

#include <cstdint>
#include <span>

#include "core/alphabet.h"

namespace shortcode::ff1 {

using Bytes = std::span<const uint8_t>;

constexpr bool is_key_size(size_t bytes) {
  return bytes == 16 || bytes == 24 || bytes == 32;
}

// The first length with the million codes that the standard asks for.
int min_length(const Alphabet& alphabet);

// The last length whose halves fit 96 bits, so that one AES block feeds a round. At least 32.
int max_length(const Alphabet& alphabet);

// Both work in place, on a code of a length in the range above that holds only the alphabet's
// symbols. They give false if OpenSSL fails.
[[nodiscard]] bool encrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code);
[[nodiscard]] bool decrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code);

}  // namespace shortcode::ff1
