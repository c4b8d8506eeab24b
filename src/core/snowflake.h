// The snowflake layout: 41 bits of milliseconds, 13 of node, 10 of sequence, unsigned.
#pragma once

#include <cstdint>

#include "core/numbering.h"

namespace shortcode::snowflake {

constexpr int64_t kMilliseconds = int64_t{1} << 41U;
constexpr int32_t kNodes = 1U << 13U;
constexpr int32_t kSequences = 1U << 10U;

// The layout is the same as a counter's in which each node gets one block for each millisecond.
constexpr Blocks blocks_of(int32_t node) {
  return {node, kNodes, kSequences};
}

constexpr int64_t first_ticket_at(int64_t millisecond) {
  return std::clamp<int64_t>(millisecond, 0, kMilliseconds) * kSequences;
}

// Every code of a space is padded to the width of the greatest 64-bit number.
inline int width(const Alphabet& alphabet, int min_length) {
  return std::max(alphabet.width_of(UINT64_MAX), min_length);
}

struct Parts {
  int64_t millisecond;
  int32_t node;
  int32_t sequence;
};

constexpr Parts split(uint64_t number) {
  return {static_cast<int64_t>(number / kSequences / kNodes),
          static_cast<int32_t>(number / kSequences % kNodes),
          static_cast<int32_t>(number % kSequences)};
}

}  // namespace shortcode::snowflake
