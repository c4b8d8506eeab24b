// The node's next number, written in the alphabet.
#include "pg/space/tickets.h"
#include "pg/strategies/counting.h"

namespace shortcode {
namespace {

constexpr std::array kDeciding = {Setting::alphabet, Setting::min_length, Setting::node,
                                  Setting::nodes, Setting::block_size};

Numbering numbering_of(const Space& space) {
  return {space.alphabet, space.blocks, space.growth.min_length, space.growth.max_length,
          INT64_MAX};
}

void propose(Space& space, Requests requests) {
  if (!counting::propose(space, requests, numbering_of(space), 0)) {
    counting::report_exhausted(space);
  }
}

void catch_up(Space& space) {
  const Numbering numbering = numbering_of(space);
  counting::catch_up(
      space, [&](std::string_view code) { return numbering.position_of(code); },
      [&](int64_t ticket) {
        return numbering.first_unblocked(ticket, space.blocked).value_or(ticket);
      });
}

Progress progress(const Space& space) {
  const Growth& growth = space.growth;
  const uint64_t number = space.blocks.number_at(peek_ticket(space)).value_or(UINT64_MAX);
  const int length =
      std::min(std::max(space.alphabet.width_of(number), growth.min_length), growth.max_length);
  const uint64_t first =
      length > growth.min_length ? space.alphabet.count_codes(length - 1).value_or(UINT64_MAX) : 0;
  const auto end = length < growth.max_length ? space.alphabet.count_codes(length) : std::nullopt;
  return counting::progress(space, length, first, end);
}

}  // namespace

const Strategy kCounter = {.name = "counter",
                           .propose = propose,
                           .catch_up = catch_up,
                           .progress = progress,
                           .deciding_settings = kDeciding};

}  // namespace shortcode
