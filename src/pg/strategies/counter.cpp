// The node's next number, written in the alphabet.
#include "pg/strategies/counting.h"
#include "pg/strategies/tickets.h"

namespace shortcode {
namespace by_counter {

constexpr std::array kFrozen = {Setting("alphabet"), Setting("min_length"), Setting("node"),
                                Setting("nodes"), Setting("block_size")};

Numbering numbering_of(const Config& config) {
  return {config.alphabet, config.blocks, config.growth.min_length, config.growth.max_length,
          INT64_MAX};
}

void propose(Generator& generator, Items items) {
  const Config& config = generator.config;
  if (!counting::propose(config, items, numbering_of(config), 0)) {
    counting::report_exhausted(config);
  }
}

void recount(Generator& generator, CodeSource codes) {
  const Config& config = generator.config;
  const Numbering numbering = numbering_of(config);
  counting::recount(
      config, codes, [&](std::string_view code) { return numbering.ticket_of(code); },
      [&](int64_t ticket) {
        return counting::first_unblocked(config, numbering, ticket).value_or(ticket);
      });
}

Progress progress(const Generator& generator) {
  const Config& config = generator.config;
  const Growth& growth = config.growth;
  const uint64_t number = config.blocks.number_at(peek_ticket(config)).value_or(UINT64_MAX);
  const int length =
      std::min(std::max(config.alphabet.width_of(number), growth.min_length), growth.max_length);
  const uint64_t first =
      length > growth.min_length ? config.alphabet.count_codes(length - 1).value_or(UINT64_MAX) : 0;
  return counting::progress(config, length, length == growth.max_length, first,
                            config.alphabet.count_codes(length));
}

}  // namespace by_counter

const Strategy kCounter = {.name = "counter",
                           .propose = by_counter::propose,
                           .lease = counting::lease,
                           .recount = by_counter::recount,
                           .on_import = by_counter::recount,
                           .progress = by_counter::progress,
                           .frozen_settings = by_counter::kFrozen};

}  // namespace shortcode
