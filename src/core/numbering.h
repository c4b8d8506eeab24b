// How one node's tickets, which count from 0, map onto numbers that no other node uses.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/alphabet.h"
#include "core/code.h"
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

}  // namespace shortcode
