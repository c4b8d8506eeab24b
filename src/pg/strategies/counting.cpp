// The strategies that turn each ticket into a code of its own: counter, scrambled and snowflake.
#include "pg/store/read/probe.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/tickets.h"
#include "pg/support/crypto.h"

namespace shortcode {

namespace counting {

// A recount always crosses a gap of up to this many tickets between codes, and never one of twice
// as many.
constexpr int64_t kStretch = 1U << 20U;

// The ticket that yields this code, if any does.
using TicketOf = FunctionRef<std::optional<int64_t>(std::string_view)>;

// The first ticket from this one that the space would not jump over.
using NextUsable = FunctionRef<int64_t(int64_t)>;

struct Stretch {
  int64_t index;
  int64_t last_ticket;
};

HTAB* survey_stretches(CodeSource codes, TicketOf ticket_of) {
  HASHCTL shape{};
  shape.keysize = sizeof(int64_t);
  shape.entrysize = sizeof(Stretch);
  shape.hcxt = CurrentMemoryContext;
  HTAB* stretches =
      hash_create("shortcode stretches", 64, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
  codes([&](std::string_view code) {
    const auto ticket = ticket_of(code);
    if (!ticket) return;
    const int64_t index = *ticket / kStretch;
    bool is_known = false;
    auto* stretch = static_cast<Stretch*>(hash_search(stretches, &index, HASH_ENTER, &is_known));
    stretch->last_ticket = is_known ? std::max(stretch->last_ticket, *ticket) : *ticket;
  });
  return stretches;
}

// The first ticket from this one whose code holds no blocked fragment, if one is in reach.
std::optional<int64_t> first_unblocked(const Config& config, const Numbering& numbering,
                                       int64_t ticket) {
  return numbering.first_unblocked(ticket, config.blocked, [] { CHECK_FOR_INTERRUPTS(); });
}

// The ticket that the last of the items would get now.
int64_t last_ticket_for(const Config& config, Items items) {
  const int64_t others = std::ssize(items) - 1;
  return std::min(peek_ticket(config), INT64_MAX - others) + others;
}

// A leased code is never issued, because its ticket is never handed out again.
void lease(Generator& generator, int count, CodeVisitor visit) {
  require_logged(generator.config, generator.config.sequence);
  // In a space with scopes, a leased code's scope is not known yet, so the code cannot be probed.
  const Claim claim_unseen = [](Generator&, Items items) {
    for (Item* item : items) item->state = Item::State::assigned;
  };
  reserve_codes(generator, propose_by_strategy, count,
                generator.store.table.scope ? claim_unseen : claim_if_free, visit);
  if (count > 0) make_tickets_durable(generator.config);
}

// Gives each item the next code of the numbering, from ticket `floor` on. Returns false if the
// codes ran out.
[[nodiscard]] bool propose(const Config& config, Items items, const Numbering& numbering,
                           int64_t floor) {
  for (const Item* item : items) {
    if (item->state != Item::State::blocked) continue;
    const auto unblocked = first_unblocked(config, numbering, item->attempts.ticket);
    if (!unblocked) return false;
    floor = std::max(floor, *unblocked);
  }
  CodeBuffer buffer;
  // A batch that cannot fit must not use up the tickets that are left.
  if (items.size() > 1 && !numbering.spell(last_ticket_for(config, items), buffer)) return false;
  int64_t ticket = take_tickets(config, items, floor);
  for (Item* item : items) {
    CHECK_FOR_INTERRUPTS();
    item->attempts.ticket = ticket++;
    const auto code = numbering.spell(item->attempts.ticket, buffer);
    if (!code) return false;
    write_candidate(config, *item, static_cast<int>(code->size()),
                    [&](std::span<char> symbols) { code->copy(symbols.data(), symbols.size()); });
  }
  return true;
}

// Moves the counter past the given codes that lie close ahead of it. An alias can read as a number
// too, so a code far beyond the others does not move the counter. It is skipped as a clash when its
// turn comes.
void recount(const Config& config, CodeSource codes, TicketOf ticket_of, NextUsable next_usable) {
  HTAB* stretches = survey_stretches(codes, ticket_of);
  int64_t next = peek_ticket(config);
  for (int64_t before = -1; next != before;) {
    CHECK_FOR_INTERRUPTS();
    before = next;
    const int64_t here = next_usable(next) / kStretch;
    for (const int64_t index : {here, here + 1}) {
      const auto* stretch =
          static_cast<Stretch*>(hash_search(stretches, &index, HASH_FIND, nullptr));
      if (stretch != nullptr) next = std::max(next, stretch->last_ticket + 1);
    }
  }
  hash_destroy(stretches);
  take_by_setval(config, 0, next);
}

// Reports on the length whose numbers run from `first` up to `end`. There is no `end` if the
// numbers run out before the length does.
Progress progress(const Config& config, int length, bool is_last, Uint128 first,
                  std::optional<Uint128> end) {
  const int64_t next = peek_ticket(config);
  Progress progress{length, std::max<int64_t>(next - config.blocks.ticket_from(first), 0), {}};
  const int64_t last = end ? config.blocks.ticket_from(*end) : INT64_MAX;
  if (last != INT64_MAX)
    (is_last ? progress.until_full : progress.until_growth) = std::max<int64_t>(last - next, 0);
  return progress;
}

[[noreturn]] void report_exhausted(const Config& config) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" is full", config.name),
          errdetail("Its counter has no usable code left within its greatest length, %d.",
                    config.growth.max_length),
          errhint("%s, or block fewer fragments.", config.way_to_longer_codes()));
}

}  // namespace counting

// The node's next number, written in the alphabet.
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

// The node's next number, put through FF1 under the space's key.
namespace by_scrambled {

constexpr std::array kFrozen = {Setting("alphabet"), Setting("min_length"), Setting("max_fill"),
                                Setting("node"),     Setting("nodes"),      Setting("block_size"),
                                Setting("key")};

Growth growth_of(const Config& config) {
  Growth growth = config.growth;
  growth.max_length = std::min(growth.max_length, ff1::max_length(config.alphabet));
  return growth;
}

// Returns INT64_MAX once the numbers have run out. No length has room for that number.
int64_t number_at(const Config& config, int64_t ticket) {
  const uint64_t number = config.blocks.number_at(ticket).value_or(INT64_MAX);
  return static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX));
}

Band band_for(const Config& config, int64_t number) {
  const Band band = growth_of(config).band_of_number(number);
  if (number >= band.end) counting::report_exhausted(config);
  return band;
}

void propose(Generator& generator, Items items) {
  const Config& config = generator.config;
  // A batch that cannot fit must not use up the tickets that are left.
  if (items.size() > 1)
    band_for(config, number_at(config, counting::last_ticket_for(config, items)));
  int64_t ticket = take_tickets(config, items);
  Band band{};
  for (Item* item : items) {
    CHECK_FOR_INTERRUPTS();
    const int64_t number = number_at(config, ticket++);
    if (number >= band.end) band = band_for(config, number);
    write_candidate(config, *item, band.length, [&](std::span<char> symbols) {
      config.alphabet.encode(number, symbols);
      scramble(config.key, config.alphabet, symbols);
    });
  }
}

void recount(Generator& generator, CodeSource codes) {
  const Config& config = generator.config;
  const Growth growth = growth_of(config);
  const auto ticket_of = [&](std::string_view code) -> std::optional<int64_t> {
    const auto length = static_cast<int>(code.size());
    if (length < growth.min_length || length > growth.max_length) return std::nullopt;
    CodeBuffer buffer;
    code.copy(buffer.data(), buffer.size());
    unscramble(config.key, config.alphabet, std::span(buffer).first(length));
    const auto number = config.alphabet.decode({buffer.data(), code.size()});
    if (!number || *number >= INT64_MAX ||
        growth.band_of_number(static_cast<int64_t>(*number)).length != length) {
      return std::nullopt;
    }
    return config.blocks.ticket_of(*number);
  };
  counting::recount(config, codes, ticket_of, [](int64_t ticket) { return ticket; });
}

Progress progress(const Generator& generator) {
  const Config& config = generator.config;
  const Growth growth = growth_of(config);
  const Band band = growth.band_of_number(number_at(config, peek_ticket(config)));
  return counting::progress(
      config, band.length, band.length >= growth.max_length, band.first,
      band.end != INT64_MAX ? std::optional<Uint128>(band.end) : std::nullopt);
}

void on_adopt(const Generator& generator, bool is_key_given) {
  Reader& reader = generator.store.reader;
  if (is_key_given ||
      (!has_any_rows(reader) && (reader.history == nullptr || reader.history->is_empty())))
    return;
  ereport(
      ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
      errmsg("space \"%s\" has rows, but no key", generator.config.name),
      errdetail("The comment on its sequence has no key, and under a new one codes could repeat."),
      errhint("Give it its key, or a new one, with the setting key of shortcode.define_space."));
}

void on_open(Generator& generator) {
  const Config& config = generator.config;
  look_for_pooled_codes(generator);
  check_scrambled_length("min_length", config.growth.min_length, config.alphabet);
  if (config.blocks.nodes > 1 && !DatumGetBool(config.settings["key_given"])) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("key must be given when nodes is more than 1"),
            errdetail("Nodes stay clear of each other only if they share one key."));
  }
}

}  // namespace by_scrambled

const Strategy kScrambled = {.name = "scrambled",
                             .on_open = by_scrambled::on_open,
                             .propose = by_scrambled::propose,
                             .lease = counting::lease,
                             .registers_on_first_write = true,
                             .on_adopt = by_scrambled::on_adopt,
                             .recount = by_scrambled::recount,
                             .on_import = by_scrambled::recount,
                             .progress = by_scrambled::progress,
                             .frozen_settings = by_scrambled::kFrozen};

// Codes made of a time, a node and a sequence. The space is a counter that the clock pushes
// forward, so a clock that goes back repeats no code.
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
  return {width_of(generator.config), std::nullopt, std::nullopt};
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
