// The node's next number, put through FF1 under the space's key.
#include "core/ff1.h"
#include "pg/store/read/survey.h"
#include "pg/strategies/counting.h"
#include "pg/strategies/tickets.h"
#include "pg/support/crypto.h"

namespace shortcode {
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

}  // namespace shortcode
