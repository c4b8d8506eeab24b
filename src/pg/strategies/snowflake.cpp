// Codes made of a time, a node and a sequence. The space is a counter that the clock pushes
// forward, so a clock that goes back repeats no code.
#include "core/snowflake.h"
#include "pg/strategies/counting.h"
#include "pg/strategies/tickets.h"

namespace shortcode {
namespace by_snowflake {

constexpr std::array kFrozen = {Setting("alphabet"), Setting("min_length"), Setting("node"),
                                Setting("epoch")};

int width_of(const Config& config) {
  return snowflake::width(config.alphabet, config.growth.min_length);
}

Numbering numbering_of(const Config& config) {
  const int width = width_of(config);
  return {config.alphabet, snowflake::blocks_of(config.blocks.node), width, width, UINT64_MAX};
}

int64_t first_ticket_at(const Config& config, TimestampTz time) {
  return snowflake::first_ticket_at(time / 1000 - config.epoch / 1000);
}

void propose(Generator& generator, Items items) {
  const Config& config = generator.config;
  const int64_t floor = first_ticket_at(config, GetCurrentTimestamp());
  if (counting::propose(config, items, numbering_of(config), floor)) return;
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" has no snowflake codes left", config.name),
          errdetail("They last 69 years from its epoch, %s, less any that are blocked.",
                    timestamptz_to_str(config.epoch)),
          errhint("Make a new space with a later epoch."));
}

void recount(Generator& generator, CodeSource codes) {
  const Config& config = generator.config;
  // A code that is more than a day ahead cannot come from a wrong clock, so it is taken for an
  // alias.
  const int64_t limit = first_ticket_at(config, GetCurrentTimestamp() + USECS_PER_DAY);
  const Numbering numbering = numbering_of(config);
  int64_t next = 0;
  codes([&](std::string_view code) {
    const auto ticket = numbering.ticket_of(code);
    if (ticket && *ticket < limit) next = std::max(next, *ticket + 1);
  });
  take_by_setval(config, 0, next);
}

Progress progress(const Generator& generator) {
  const Config& config = generator.config;
  return {width_of(config), std::nullopt, std::nullopt};
}

void on_load(Config& config) {
  if (config.has_format) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("format is not supported with strategy \"snowflake\""));
  }
  if (config.blocks.node >= 0 && config.blocks.node < snowflake::kNodes) return;
  ereport(
      ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
      errmsg("node must be between 0 and %d, not %d", snowflake::kNodes - 1, config.blocks.node));
}

void on_create(Generator& generator) {
  if (generator.config.epoch <= GetCurrentTimestamp()) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("epoch must not be in the future"));
}

void on_open(Generator& generator) {
  const Config& config = generator.config;
  look_for_pooled_codes(generator);
  if (width_of(config) <= config.growth.max_length) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("snowflake codes take %d characters in this alphabet, but max_length or the "
                 "column allows only %d",
                 width_of(config), config.growth.max_length));
}

}  // namespace by_snowflake

const Strategy kSnowflake = {.name = "snowflake",
                             .on_load = by_snowflake::on_load,
                             .on_open = by_snowflake::on_open,
                             .propose = by_snowflake::propose,
                             .lease = counting::lease,
                             .on_create = by_snowflake::on_create,
                             .recount = by_snowflake::recount,
                             .on_import = by_snowflake::recount,
                             .progress = by_snowflake::progress,
                             .frozen_settings = by_snowflake::kFrozen};

}  // namespace shortcode
