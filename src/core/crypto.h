// Codes made with OpenSSL: cut from a SHA-256 digest, or scrambled by FF1.
#pragma once

#include "core/alphabet.h"

namespace shortcode {

using Digest = std::array<uint8_t, 32>;

// Returns nothing if OpenSSL fails.
std::optional<Digest> sha256(std::string_view message);

// Reads the digest as a big-endian number, and fills `code` with its lowest digits in the alphabet.
void spell_digest(Digest digest, const Alphabet& alphabet, std::span<char> code);

// Format-preserving encryption, as in NIST SP 800-38G, over AES.
namespace ff1 {

using Bytes = std::span<const uint8_t>;

constexpr bool is_key_size(size_t bytes) {
  return bytes == 16 || bytes == 24 || bytes == 32;
}

// The shortest length that has the million codes which the standard requires.
int min_length(const Alphabet& alphabet);

// The greatest length whose halves fit in 96 bits, so that a round needs only one AES block of
// output. It is at least 32.
int max_length(const Alphabet& alphabet);

// Both functions work in place, and return false if OpenSSL fails. The code must hold only the
// alphabet's symbols, and its length must be in the range above.
[[nodiscard]] bool encrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code);
[[nodiscard]] bool decrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code);

}  // namespace ff1

}  // namespace shortcode
