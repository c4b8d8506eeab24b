// The strategies random and hash, and all that they share with pool.
#include "pg/strategies/drawing.h"

#include "pg/store/read/probe.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/tickets.h"
#include "pg/support/crypto.h"

namespace shortcode {
namespace {

// A sweep of this many codes takes a few seconds.
constexpr uint64_t kMaxSweptCodes = 1U << 20U;

constexpr size_t kFirstStep = 16;
constexpr size_t kLargestStep = 1024;

// Probes `count` codes for a row with the scope and prefix of `like`, and visits the free ones.
// Returns an open transaction that holds one of the others, if there is one.
TransactionId probe(Generator& generator, const Item& like, int length, size_t count,
                    FunctionRef<void(std::span<char>)> spell, CodeVisitor visit_free) {
  TransactionId holder = InvalidTransactionId;
  MemoryContext caller = CurrentMemoryContext;
  with_scratch_memory([&] {
    const Items probes = pointers_to(allocate<Item>(count));
    for (Item* probe : probes) {
      probe->row = like.row;
      write_candidate(generator.config, *probe, length, spell);
      probe->state = screen_words(generator.config, probe->code);
    }
    holder = mark_taken(generator.store.reader, gather_proposed(probes));
    MemoryContextSwitchTo(caller);
    for (const Item* probe : gather_proposed(probes)) {
      const auto is_held = [&](Pool& pool) { return pool.holds(probe->code, &holder); };
      if (generator.has_pooled_codes && with_pool(generator.config.name, is_held)) continue;
      visit_free(probe->code);
    }
  });
  return holder;
}

// The counter knows nothing of imports and deletions, so the fill is measured on a sample.
[[noreturn]] void report_crowded(Generator& generator, const Item& item) {
  constexpr int kSample = 1000;
  const Config& config = generator.config;
  int free = 0;
  probe(
      generator, item, config.growth.max_length, kSample,
      [&](std::span<char> code) { backend_random().draw_code(config.alphabet, code); },
      [&](std::string_view) { ++free; });
  ereport(
      ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
      errmsg("space \"%s\" is too full to find a free code", config.name),
      errdetail("Its greatest length, %d, is about %.0f%% full, and %d codes in a row were taken.",
                config.growth.max_length, 100.0 * (kSample - free) / kSample, config.max_attempts),
      errhint("%s, raise max_attempts, or %s.", config.way_to_longer_codes(),
              config.way_to_free_codes()));
}

[[noreturn]] void report_full(const Config& config, bool may_have_some) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" is full", config.name),
          errdetail(may_have_some
                        ? "Too few codes up to its greatest length, %d, are free for this call."
                        : "No code up to its greatest length, %d, is free.",
                    config.growth.max_length),
          errhint("%s, or %s.", config.way_to_longer_codes(), config.way_to_free_codes()));
}

struct Pass {
  size_t served = 0;
  TransactionId holder = InvalidTransactionId;  // has an uncommitted row with one of the codes
  std::optional<Lock> hold;                     // another transaction has this hold on a free code
};

void serve(Generator& generator, int length, Items items, Pass& pass) {
  // Every code of this length, as a number. The list is shuffled lazily, only as far as it is used.
  const auto numbers = allocate<uint32_t>(*generator.config.alphabet.count_codes(length));
  std::iota(numbers.begin(), numbers.end(), 0);
  std::span<uint32_t> order = numbers;
  const auto spell_next = [&](std::span<char> code) {
    std::swap(order[0], order[random_below(order.size())]);
    generator.config.alphabet.encode(order[0], code);
    order = order.subspan(1);
  };
  const auto hand_out = [&](std::string_view code) {
    if (pass.served == items.size()) return;
    Item& item = *items[pass.served];
    item.origin = Item::Origin::generated;
    item.set_candidate(code);
    const Lock hold = hold_on(generator.store.table, item);
    if (hold.try_to_acquire()) {
      hold.release();
      ++pass.served;
    } else {
      pass.hold = hold;
    }
  };
  for (size_t step = kFirstStep; !order.empty() && pass.served < items.size();
       step = std::min(step * 2, kLargestStep)) {
    const TransactionId holder =
        probe(generator, *items[0], length, std::min(step, order.size()), spell_next, hand_out);
    if (TransactionIdIsValid(holder)) pass.holder = holder;
  }
  pfree(numbers.data());
}

// Refuses more items than the space has codes, before any time is spent on drawing them.
void require_room_for(const Generator& generator, Items items) {
  if (items.size() == 1) return;
  const Growth& growth = generator.config.growth;
  double codes = 0;
  for (int length = growth.min_length; length <= growth.max_length; ++length)
    codes += growth.count_codes(length);
  const auto is_too_many = [&](Items some) { return static_cast<double>(some.size()) > codes; };
  if (!is_too_many(items)) return;
  for_each_group_of_rivals(generator.store.table, items, [&](Items rivals) {
    if (is_too_many(rivals)) report_full(generator.config, true);
  });
}

// The last resort of a space that is nearly full: it looks at every code, the longest first. It
// gives each item a free candidate, or reports that the space is full. If open transactions hold
// all the remaining codes, it waits for one of them and leaves the items to the next round.
void sweep(Generator& generator, Items items) {
  const Config& config = generator.config;
  const uint64_t codes = config.alphabet.count_codes(config.growth.max_length).value_or(UINT64_MAX);
  if (codes > kMaxSweptCodes) report_crowded(generator, *items[0]);
  Pass pass;
  for (int length = config.growth.max_length; length >= config.growth.min_length; --length) {
    serve(generator, length, items, pass);
    if (pass.served == items.size()) return;
  }
  if (TransactionIdIsValid(pass.holder)) {
    XactLockTableWait(pass.holder, nullptr, nullptr, XLTW_None);
  } else if (pass.hold) {
    pass.hold->acquire();
    pass.hold->release();
  } else {
    report_full(config, pass.served > 0);
  }
  for (Item* item : items) item->state = Item::State::waited;
}

}  // namespace

namespace drawing {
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

// Fills in the symbols of the item's candidate, whose length has been chosen.
using Spell = void (*)(const Config&, Item&, std::span<char> code);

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

void propose_at_random(Generator& generator, Items items) {
  propose(generator, items, spell_at_random);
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

}  // namespace drawing

const Strategy kRandom = {.name = "random",
                          .on_load = drawing::on_load_random,
                          .propose = drawing::propose_at_random,
                          .takes_prefix = true,
                          .on_create = drawing::on_create,
                          .on_alter = drawing::on_alter,
                          .recount = drawing::recount,
                          .on_import = drawing::on_import,
                          .progress = drawing::progress};

// Codes cut from the SHA-256 of the canonical URL. Stored codes depend on the formula.
namespace by_hash {

constexpr int kClashesBeforeRandom = 4;

void on_load(Config& config) {
  require_node_below_nodes(config);
  config.reuse = true;
}

void on_validate(const Generator& generator, const Item& item) {
  if (item.has_url()) return;
  ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
          errmsg("fields must give \"%s\", from which space \"%s\" makes its codes",
                 generator.store.table.url.name, generator.config.name));
}

void spell(const Config& config, Item& item, std::span<char> code) {
  if (!item.is_reusable || item.attempts.clashes >= kClashesBeforeRandom) {
    return drawing::spell_at_random(config, item, code);
  }
  item.origin = Item::Origin::derived;
  spell_digest(url_digest(item.url, item.attempts.candidates), config.alphabet, code);
}

void propose(Generator& generator, Items items) {
  const Config& config = generator.config;
  for (Item* item : items) {
    // Every tenant's copy of a popular URL meets the same clashes. They do not show that the length
    // is full, so they must not make the space grow.
    if (item->is_reusable && item->attempts.clashes <= kClashesBeforeRandom &&
        item->attempts.length < config.growth.max_length) {
      item->attempts.clashes_at_length = 0;
    }
  }
  drawing::propose(generator, items, spell);
}

}  // namespace by_hash

const Strategy kHash = {.name = "hash",
                        .on_load = by_hash::on_load,
                        .on_validate = by_hash::on_validate,
                        .propose = by_hash::propose,
                        .has_early_codes = false,
                        .on_create = drawing::on_create,
                        .on_alter = drawing::on_alter,
                        .recount = drawing::recount,
                        .on_import = drawing::on_import,
                        .progress = drawing::progress};

}  // namespace shortcode
