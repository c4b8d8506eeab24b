// The core's uses of OpenSSL, with its failures raised as errors.
#pragma once

#include "core/crypto.h"
#include "pg/postgres.h"

namespace shortcode {

std::string_view canonical_url(std::string_view url);

// Returns the SHA-256 of the canonical URL. A salt other than 0 is hashed with it, after a newline.
Digest url_digest(std::string_view url, int64_t salt = 0);

Datum bytea_of(const Digest& digest);

// FF1 with an empty tweak, in place.
void scramble(std::string_view key, const Alphabet& alphabet, std::span<char> code);
void unscramble(std::string_view key, const Alphabet& alphabet, std::span<char> code);

void check_scrambled_length(const char* name, int length, const Alphabet& alphabet);

}  // namespace shortcode
