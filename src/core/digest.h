// SHA-256, and codes cut from it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/alphabet.h"

namespace shortcode {

using Digest = std::array<uint8_t, 32>;

// Returns nothing if OpenSSL fails.
std::optional<Digest> sha256(std::string_view message);

// Reads the digest as a big-endian number, and fills `code` with its lowest digits in the alphabet.
void spell_digest(Digest digest, const Alphabet& alphabet, std::span<char> code);

}  // namespace shortcode
