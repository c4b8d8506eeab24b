// Time, node and sequence. It is a counter that the clock pushes forward and nothing pushes back.
#include "core/snowflake.h"

#include "pg/space/survey.h"
#include "pg/space/tickets.h"
#include "pg/strategies/counting.h"

namespace shortcode {
namespace {

constexpr std::array kDeciding = {Setting::alphabet, Setting::min_length, Setting::node,
                                  Setting::epoch};

int width_of(const Space& space) {
  return snowflake::width(space.alphabet, space.growth.min_length);
}

Numbering numbering_of(const Space& space) {
  const int width = width_of(space);
  return {space.alphabet, snowflake::blocks_of(space.blocks.node), width, width, UINT64_MAX};
}

int64_t first_ticket_at(const Space& space, TimestampTz time) {
  return snowflake::first_position_at(time / 1000 - space.epoch / 1000);
}

void propose(Space& space, Requests requests) {
  const int64_t floor = first_ticket_at(space, GetCurrentTimestamp());
  if (counting::propose(space, requests, numbering_of(space), floor)) return;
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" has no snowflake codes left", space.name),
          errdetail("They last 69 years from its epoch, %s, less any that are blocked.",
                    timestamptz_to_str(space.epoch)),
          errhint("Make a new space with a later epoch."));
}

void catch_up(Space& space) {
  // A code from further ahead than any clock strays is an alias.
  const int64_t limit = first_ticket_at(space, GetCurrentTimestamp() + USECS_PER_DAY);
  const Numbering numbering = numbering_of(space);
  int64_t next = 0;
  survey_codes(space, [&](std::string_view code) {
    const auto ticket = numbering.position_of(code);
    if (ticket && *ticket < limit) next = std::max(next, *ticket + 1);
  });
  skip_tickets_below(space, next);
}

Progress progress(const Space& space) {
  return {width_of(space), std::nullopt, std::nullopt};
}

void check(const Space& space) {
  if (width_of(space) <= space.growth.max_length) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("snowflake codes take %d characters in this alphabet, but max_length or the "
                 "column allows only %d",
                 width_of(space), space.growth.max_length));
}

}  // namespace

const Strategy kSnowflake = {.name = "snowflake",
                             .propose = propose,
                             .catch_up = catch_up,
                             .progress = progress,
                             .check = check,
                             .deciding_settings = kDeciding,
                             .fixed_nodes = snowflake::kNodes};

}  // namespace shortcode
