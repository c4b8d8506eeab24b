// Which length a space is at, worked out from how many codes it has issued.
#pragma once

#include <cstdint>
#include <span>

namespace shortcode {

// The numbers from `first` up to, but not including, `end` get codes of this length.
struct Band {
  int length;
  int64_t first;
  int64_t end;  // INT64_MAX if the length never runs out
};

struct Growth {
  int radix;
  int min_length;
  int max_length;
  double max_fill;

  // How many codes a length has. Infinity past the range of a double.
  [[nodiscard]] double count_codes(int length) const;

  // How many codes of a length may be issued. Scrambled codes depend on this, so it must never
  // change.
  [[nodiscard]] double quota(int length) const;

  // For random codes, where a ticket only decides the length. `occupied[length - 1]` codes of
  // each length were there before ticket 0. The band at max_length has no end.
  [[nodiscard]] Band band_of_ticket(int64_t ticket, std::span<const int64_t> occupied) const;

  // The first ticket whose code is longer than `length`.
  [[nodiscard]] int64_t first_ticket_past(int length, std::span<const int64_t> occupied) const;

  // For scrambled codes, where the number must also fit in its length. The band at max_length ends
  // with the last number that fits, so the caller must check that `number` is inside it.
  [[nodiscard]] Band band_of_number(int64_t number) const;
};

constexpr int64_t occupied_at(int length, std::span<const int64_t> occupied) {
  return static_cast<size_t>(length) <= occupied.size() ? occupied[length - 1] : 0;
}

}  // namespace shortcode
