// Strong random bytes, and the core's uses of OpenSSL, with their failures raised as errors.
#pragma once

#include "core/crypto.h"
#include "pg/postgres.h"

namespace shortcode {

RandomBytes& backend_random();
void fill_random(std::span<uint8_t> bytes);

inline int32_t random_int32() {
  uint32_t bits = 0;
  for (size_t i = 0; i < sizeof bits; ++i) bits = bits << 8U | backend_random().next();
  return static_cast<int32_t>(bits);
}

// The bound must be far below 2^32, so that the bias of the remainder is too small to matter.
inline uint32_t random_below(uint32_t bound) {
  return static_cast<uint32_t>(random_int32()) % bound;
}

std::string_view canonical_url(std::string_view url);

// Returns the SHA-256 of the canonical URL. A salt other than 0 is hashed with it, after a newline.
Digest url_digest(std::string_view url, int64_t salt = 0);

Datum bytea_of(const Digest& digest);

// FF1 with an empty tweak, in place.
void scramble(std::string_view key, const Alphabet& alphabet, std::span<char> code);
void unscramble(std::string_view key, const Alphabet& alphabet, std::span<char> code);

void check_scrambled_length(const char* name, int length, const Alphabet& alphabet);

}  // namespace shortcode
