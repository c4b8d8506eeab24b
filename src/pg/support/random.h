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

}  // namespace shortcode
