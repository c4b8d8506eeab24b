// The arithmetic of a space that fills up: which length it is at, and how likely a collision is.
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

// The birthday problem. Both counts are whole numbers. They are long doubles because 64^255
// overflows a double.
namespace odds {

// The chance that one more draw hits one of `links` distinct codes.
double next_collision(long double links, long double codes);

// The chance that `links` draws are not all different.
double any_collision(long double links, long double codes);

// How many of `links` draws repeat an earlier one, on average.
double expected_collisions(long double links, long double codes);

}  // namespace odds

}  // namespace shortcode
