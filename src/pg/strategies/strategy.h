// What a way of making codes must supply. The claim loop does the rest.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// One wish for a code, and how its candidates have fared.
struct Request {
  enum class State : uint8_t {
    fresh,
    proposed,
    reserved,
    blocked,
    clashed,
    doubtful,  // a unique violation that no lookup confirms
    settled,
  };

  std::string_view url;   // as it is stored; empty if there is none
  std::string_view code;  // the candidate, and in the end the result
  char* room;             // for a candidate of up to max_length
  int64_t ticket;
  int32_t candidates;  // how many have been proposed
  int32_t clashes;
  int32_t doubts;
  int32_t skips;  // since the last clash
  int32_t clashes_at_length;
  uint8_t length;  // that a drawn code is to have; 0 until it has a ticket
  State state;
  bool is_reusable;

  // Makes the candidate `size` characters long, and gives them to be filled in.
  std::span<char> candidate(size_t size) {
    code = {room, size};
    return {room, size};
  }
};

using Requests = std::span<Request*>;

// For a loop that is at `position`. Sorted requests lie all over memory, and waiting for each in
// turn would take a fifth of a bulk insert's time.
// GCC drops the calls to a function that only prefetches, unless it is inlined first.
[[gnu::always_inline]] inline void prefetch_ahead(Requests requests, size_t position) {
  constexpr size_t kDistance = 8;
  if (position + 2 * kDistance >= requests.size()) return;
  __builtin_prefetch(requests[position + 2 * kDistance]);
  const Request& soon = *requests[position + kDistance];
  __builtin_prefetch(soon.code.data());
  if (soon.url.empty()) return;
  __builtin_prefetch(&soon.url.front());
  __builtin_prefetch(&soon.url.back());
}

// Gives each request its next candidate, or an empty one for a candidate already known to clash.
// A request's state says what became of its last.
using Propose = void (*)(Space&, Requests);

struct Progress {
  int length;
  std::optional<int64_t> issued;  // at that length
  std::optional<int64_t> until_growth;
};

struct Strategy {
  const char* name;
  Propose propose;

  // Goes on after the codes that are in the table. May change the space's settings.
  void (*catch_up)(Space&);

  Progress (*progress)(const Space&);

  // Refuses settings that this strategy cannot work with.
  void (*check)(const Space&) = nullptr;

  // Those that are frozen once it has issued a code. With any, it counts instead of drawing.
  std::span<const Setting> deciding_settings = {};

  bool needs_url = false;
  bool uses_pool = false;
  int32_t fixed_nodes = 0;  // in place of the setting `nodes`

  [[nodiscard]] bool is_ordered() const { return !deciding_settings.empty(); }
};

extern const Strategy kRandom, kHash, kCounter, kScrambled, kPool, kSnowflake;

const Strategy& strategy_named(std::string_view name);

}  // namespace shortcode
