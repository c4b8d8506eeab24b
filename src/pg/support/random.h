// This backend's supply of strong random bytes.
#pragma once

#include "core/random.h"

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

}  // namespace shortcode
