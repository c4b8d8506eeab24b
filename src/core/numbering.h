// How one node's tickets, which count from 0, map onto numbers that no other node uses.
#pragma once

#include "core/alphabet.h"
#include "core/words.h"

namespace shortcode {

// Node n takes blocks n, n + nodes, n + 2 nodes, and so on.
struct Blocks {
  int32_t node;
  int32_t nodes;
  int64_t block_size;

  // Returns nothing if the number needs more than 64 bits.
  [[nodiscard]] std::optional<uint64_t> number_at(int64_t ticket) const;

  // The first ticket whose number is `number` or more; INT64_MAX if there is none.
  [[nodiscard]] int64_t ticket_from(Uint128 number) const;

  // Nothing if the number is another node's.
  [[nodiscard]] std::optional<int64_t> ticket_of(uint64_t number) const;
};

// Writes a node's numbers in an alphabet, with no scrambling.
struct Numbering {
  const Alphabet& alphabet;
  Blocks blocks;
  int min_length;
  int max_length;
  uint64_t last_number;

  // Nothing once the numbers or the lengths have run out.
  [[nodiscard]] std::optional<std::string_view> spell(int64_t ticket, CodeBuffer& buffer) const;

  // The inverse of spell. Nothing for a code that this node would never write.
  [[nodiscard]] std::optional<int64_t> ticket_of(std::string_view code) const;

  // Returns the first ticket, from `ticket` on, whose code holds no blocked fragment, or nothing if
  // the search gives up. A fragment in the high digits blocks billions of numbers in a row, so the
  // search jumps over them. `on_jump` lets the caller interrupt it.
  [[nodiscard]] std::optional<int64_t> first_unblocked(
      int64_t ticket, const WordList& blocked, void (*on_jump)() = [] {}) const;
};

// A snowflake is unsigned, with 41 bits of milliseconds, 13 of node and 10 of sequence.
namespace snowflake {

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

}  // namespace snowflake

}  // namespace shortcode
