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

// Nothing if OpenSSL fails.
std::optional<Digest> sha256(std::string_view message);

// The digest as a big-endian number, modulo size^length, in as many symbols as `code` holds.
void spell_digest(Digest digest, const Alphabet& alphabet, std::span<char> code);

}  // namespace shortcode
