#include "pg/strategies/drawing.h"

#include "pg/strategies/prefixes.h"
#include "pg/strategies/sweep.h"
#include "pg/strategies/tickets.h"
#include "pg/support/random.h"

namespace shortcode::drawing {
namespace {

constexpr int kClashesBeforeGrowth = 5;
constexpr int kWordRejectionsBeforeLengthening = 1000;

// The table's last count, and the tickets taken since.
struct Tally {
  int64_t since_count;
  std::span<const int64_t> occupied;
};

Tally tally_at(const Config& config, int64_t ticket) {
  // The counter is behind the count after TRUNCATE ... RESTART IDENTITY.
  if (ticket < config.counted_at) return {ticket, {}};
  return {ticket - config.counted_at, config.occupied};
}

int64_t first_ticket_past(const Config& config, int length) {
  const int64_t next = peek_ticket(config);
  const Tally tally = tally_at(config, next);
  const int64_t start = next - tally.since_count;
  return start +
         std::min(config.growth.first_ticket_past(length, tally.occupied), INT64_MAX - start);
}

// Updates the item's length after its setbacks. Returns the length if it was crowded with clashes,
// or else 0.
int review_length(const Config& config, Attempts& attempts) {
  const int length = attempts.length;
  if (length == 0 || length >= config.growth.max_length) return 0;
  if (attempts.clashes_at_length >= kClashesBeforeGrowth) {
    attempts.length = 0;
    return length;
  }
  if (attempts.word_rejections > 0 &&
      attempts.word_rejections % kWordRejectionsBeforeLengthening == 0) {
    // Reserved words can cover a whole short length.
    ++attempts.length;
    attempts.clashes_at_length = 0;
  }
  return 0;
}

// Raises each length's count to at least the number of codes that the counter says were issued at
// it.
void trust_counter(const Config& config, const Growth& growth, int64_t ticket,
                   std::span<int64_t> counts) {
  const Tally tally = tally_at(config, ticket);
  for (int64_t counted = 0; counted < tally.since_count;) {
    const Band band = growth.band_of_ticket(counted, tally.occupied);
    counted = std::min(band.end, tally.since_count);
    int64_t& count = counts[band.length - 1];
    count = std::max(count, counted - band.first + occupied_at(band.length, tally.occupied));
  }
}

// A setval for each row would slow a large INSERT through the guard by a fifth. So a statement that
// has used many tickets takes a few in advance. Any that it leaves unused count as issued.
int64_t take_ticket_for_callers_row(Generator& generator, int64_t floor) {
  constexpr int64_t kRowsPerSpare = 128;
  constexpr int64_t kMostSpares = 31;
  SpareTickets& spare = generator.spare_tickets;
  if (spare.statement != GetCurrentStatementStartTimestamp())
    spare = {.statement = GetCurrentStatementStartTimestamp()};
  if (spare.next == spare.end || spare.next < floor) {
    const int64_t count = 1 + std::min(spare.used / kRowsPerSpare, kMostSpares);
    spare.next = take_by_setval(generator.config, count, floor);
    spare.end = spare.next + count;
  }
  ++spare.used;
  return spare.next++;
}

void choose_lengths(Generator& generator, Items items) {
  const Config& config = generator.config;
  int crowded = 0;
  for (Item* item : items) crowded = std::max(crowded, review_length(config, item->attempts));
  items = move_to_front_if(items, [](const Item& item) { return item.attempts.length == 0; });
  if (items.empty()) return;

  const int64_t floor = crowded > 0 ? first_ticket_past(config, crowded) : 0;
  int64_t ticket = items[0]->is_inserted_by_caller ? take_ticket_for_callers_row(generator, floor)
                                                   : take_tickets(config, items, floor);
  Band band{};
  for (Item* item : items) {
    const Tally tally = tally_at(config, ticket++);
    if (tally.since_count < band.first || tally.since_count >= band.end) {
      band = config.growth.band_of_ticket(tally.since_count, tally.occupied);
    }
    item->attempts.length = band.length;
    item->attempts.clashes_at_length = 0;
  }
}

void set_count(Config& config, int64_t ticket,
               const std::array<int64_t, kMaxCodeLength>& occupied) {
  int longest = kMaxCodeLength;
  while (longest > 0 && occupied[longest - 1] == 0) --longest;
  std::array<Datum, kMaxCodeLength> counts{};
  std::ranges::transform(occupied, counts.begin(), [](int64_t n) { return Int64GetDatum(n); });
  config.settings.set("counted_at", Int64GetDatum(ticket));
  config.settings.set(
      "occupied", PointerGetDatum(construct_array(counts.data(), longest, INT8OID, sizeof(int64_t),
                                                  FLOAT8PASSBYVAL, TYPALIGN_DOUBLE)));
}

// `growth` holds the settings under which the tickets since the last count were taken.
void count_codes(Generator& generator, const Growth& growth, CodeSource codes) {
  Config& config = generator.config;
  // The counter is read before the scan. A code that is drawn meanwhile may count twice, but is not
  // missed.
  const int64_t ticket = peek_ticket(config);
  const bool misses_rows = others_hold_tickets(config);
  std::array<int64_t, kMaxCodeLength> occupied{};
  const auto count = [&](std::string_view symbols) { ++occupied[symbols.size() - 1]; };
  codes(count);
  with_pool(config.name, [&](Pool& pool) {
    pool.for_each_code([&](std::string_view code) {
      CodeBuffer buffer;
      if (const auto symbols = own_symbols(generator, code, buffer)) count(*symbols);
    });
  });

  // The scan cannot see the rows of open transactions, so the counter stands in for them. Waiting
  // instead would let an idle transaction hold up a migration.
  if (misses_rows) trust_counter(config, growth, ticket, occupied);

  set_count(config, ticket, occupied);
}

void count_table(Generator& generator, const Growth& growth) {
  count_codes(generator, growth, [&](CodeVisitor visit) { survey_own_codes(generator, visit); });
}

}  // namespace

void on_load_random(Config& config) {
  require_node_below_nodes(config);
  config.shuns_spreadsheet_values = config.alphabet.is_named();
}

bool is_out_of_attempts(const Config& config, const Item& item) {
  return item.attempts.length >= config.growth.max_length &&
         item.attempts.clashes_at_length >= config.max_attempts;
}

void propose(Generator& generator, Items items, Spell spell) {
  const Config& config = generator.config;
  require_room_for(generator, items);
  const Items crowded_out =
      move_to_front_if(items, [&](const Item& item) { return is_out_of_attempts(config, item); });
  for_each_group_of_rivals(generator.store.table, crowded_out,
                           [&](Items run) { sweep(generator, run); });

  const Items others = items.subspan(crowded_out.size());
  choose_lengths(generator, others);
  for (Item* item : others) {
    CHECK_FOR_INTERRUPTS();
    write_candidate(config, *item, item->attempts.length,
                    [&](std::span<char> symbols) { spell(config, *item, symbols); });
  }
}

void spell_at_random(const Config& config, Item& item, std::span<char> code) {
  item.origin = Item::Origin::generated;
  backend_random().draw_code(config.alphabet, code);
}

bool is_reshaped(const Config& before, const Config& after) {
  return std::ranges::any_of(
      std::to_array<Setting>({"alphabet", "format", "min_length", "max_length"}),
      [&](Setting setting) { return before.differs_in(setting, after); });
}

void recount(Generator& generator, CodeSource codes) {
  count_codes(generator, generator.config.growth, codes);
}

void on_create(Generator& generator) {
  count_table(generator, generator.config.growth);
}

// Makes a new count without reading the table, by adding the new codes to what the counter says was
// issued.
void on_import(Generator& generator, CodeSource codes) {
  Config& config = generator.config;
  const int64_t ticket = peek_ticket(config);
  std::array<int64_t, kMaxCodeLength> occupied{};
  for (int length = 1; length <= kMaxCodeLength; ++length) {
    occupied[length - 1] = occupied_at(length, tally_at(config, ticket).occupied);
  }
  trust_counter(config, config.growth, ticket, occupied);
  codes([&](std::string_view symbols) { ++occupied[symbols.size() - 1]; });
  set_count(config, ticket, occupied);
}

void on_alter(const Generator& before, Generator& after) {
  if (is_reshaped(before.config, after.config) ||
      before.config.differs_in("max_fill", after.config) ||
      before.config.differs_in("history_table", after.config)) {
    count_table(after, before.config.growth);
  }
}

Progress progress(const Generator& generator) {
  const Config& config = generator.config;
  const Tally tally = tally_at(config, peek_ticket(config));
  const Band band = config.growth.band_of_ticket(tally.since_count, tally.occupied);
  return {band.length, tally.since_count - band.first + occupied_at(band.length, tally.occupied),
          band.end == INT64_MAX ? std::nullopt : std::optional(band.end - tally.since_count)};
}

}  // namespace shortcode::drawing
