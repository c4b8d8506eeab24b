// Codes that refill made ahead, and random ones when there are none to take.
#include "pg/store/read/probe.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/drawing.h"
#include "pg/strategies/tickets.h"

namespace shortcode {

namespace by_pool {

// A drained pool is slow to search until it is vacuumed. After a slow search that finds nothing,
// the pool is left alone for kRestPerSearch times as long.
constexpr TimestampTz kSlowSearch = 500;  // microseconds
constexpr int kRestPerSearch = 20;

// Returns the items that got no code from the pool.
Items take_from_pool(Generator& generator, Pool& pool, Items items) {
  const Config& config = generator.config;
  PoolCursor& cursor = generator.pool_cursor;
  const TimestampTz start = GetCurrentTimestamp();
  const bool is_last_resort = std::ranges::any_of(
      items, [&](const Item* item) { return drawing::is_out_of_attempts(config, *item); });
  if ((IsolationUsesXactSnapshot() || start < cursor.empty_until) && !is_last_resort) return items;

  const size_t wanted = items.size();
  pool.take(cursor, [&](std::string_view code) {
    // A rollback can put back a code that no longer fits the settings, because they changed
    // meanwhile.
    CodeBuffer buffer;
    if (could_generate(generator, code) && own_spelling(generator, code, buffer) == code) {
      items.front()->set_candidate(code);
      items = items.subspan(1);
    }
    return !items.empty();
  });
  if (items.size() == wanted) {
    const TimestampTz spent = GetCurrentTimestamp() - start;
    if (spent > kSlowSearch) cursor.empty_until = start + spent * kRestPerSearch;
  }
  return items;
}

// Draws random codes when the pool has none. Each code is entered in the pool and withdrawn again,
// which proves that it is not on lease and keeps a concurrent refill from adding it.
void draw_around_pool(Generator& generator, Pool& pool, Items items) {
  kRandom.propose(generator, items);
  const auto rows = allocate<ItemPointerData>(items.size());
  size_t count = 0;
  for (Item* item : items) {
    CHECK_FOR_INTERRUPTS();
    if (item->state == Item::State::waited) continue;
    if (const auto row = pool.enter(item->code, Pool::State::leased)) {
      rows[count++] = *row;
    } else {
      item->code = {};
    }
  }
  pool.withdraw(rows.first(count));
  pfree(rows.data());
}

void propose(Generator& generator, Items items) {
  with_pool(generator.config.name, [&](Pool& pool) {
    const Items left = take_from_pool(generator, pool, items);
    if (!left.empty()) draw_around_pool(generator, pool, left);
  });
}

// The pool is checked before the table, so that a code which moves from one to the other meanwhile
// is not missed.
template <Pool::State kState>
void claim_in_pool(Generator& generator, Items items) {
  with_pool(generator.config.name, [&](Pool& pool) {
    for (Item* item : items) {
      auto row = pool.enter(item->code, kState);
      const bool is_free = row && !is_taken(generator.store.reader, Key::of(*item));
      if (row && !is_free) pool.withdraw({&*row, 1});
      item->state = is_free ? Item::State::assigned : Item::State::clashed;
    }
  });
}

void lease(Generator& generator, int count, CodeVisitor visit) {
  const Config& config = generator.config;
  require_logged(config, with_pool(config.name, [](Pool& pool) { return pool.table(); }));
  reserve_codes(generator, propose, count, claim_in_pool<Pool::State::leased>, visit);
  if (count > 0) ForceSyncCommit();
}

int64_t count_free(const Config& config) {
  return with_pool(config.name, [](Pool& pool) { return pool.count(Pool::State::free); });
}

int64_t refill(Generator& generator, int count) {
  const int64_t missing = count - count_free(generator.config);
  if (missing <= 0) return 0;
  reserve_codes(generator, kRandom.propose, missing, claim_in_pool<Pool::State::free>,
                [](std::string_view) {});

  // The pool was empty, so other backends may have stopped searching it. This makes them look
  // again.
  if (missing == count) CacheInvalidateRelcacheByRelid(generator.config.sequence);
  CommandCounterIncrement();
  return missing;
}

void on_open(Generator& generator) {
  generator.has_pooled_codes = true;
  if (!generator.store.table.scope) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("strategy \"pool\" is not supported with a scope_column"),
          errdetail("Its codes are made before their scope is known."));
}

void on_leave(const Generator& before, Generator& after) {
  if (&after.strategy == &kPool && !drawing::is_reshaped(before.config, after.config)) return;
  Lock(Lock::Purpose::refill_turn, after.config.sequence).acquire();
  with_pool(after.config.name, [](Pool& pool) { pool.clear(Pool::State::free); });
}

Progress progress(const Generator& generator) {
  Progress progress = drawing::progress(generator);
  progress.codes_in_pool = count_free(generator.config);
  return progress;
}

}  // namespace by_pool

const Strategy kPool = {
    .name = "pool",
    .on_load = drawing::on_load_random,
    .on_open = by_pool::on_open,
    .propose = by_pool::propose,
    .is_withheld = [](const Generator&, std::string_view) { return false; },  // propose checks it
    .lease = by_pool::lease,
    .refill = by_pool::refill,
    .registers_on_first_write = true,  // a dump holds only the pools of registered spaces
    .on_create = drawing::on_create,
    .on_leave = by_pool::on_leave,
    .on_alter = drawing::on_alter,
    .recount = drawing::recount,
    .on_import = drawing::on_import,
    .progress = by_pool::progress};

void look_for_pooled_codes(Generator& generator) {
  generator.has_pooled_codes =
      with_pool(generator.config.name, [](Pool& pool) { return !pool.is_unused(); });
}

bool is_in_pool(const Generator& generator, std::string_view code) {
  return generator.has_pooled_codes &&
         with_pool(generator.config.name, [&](Pool& pool) { return pool.holds(code); });
}

bool is_on_lease(const Generator& generator, std::string_view code) {
  return generator.has_pooled_codes &&
         with_pool(generator.config.name, [&](Pool& pool) { return pool.is_leased(code); });
}

void on_alias(const Generator& generator, std::string_view code) {
  if (!generator.has_pooled_codes) return;
  CodeBuffer buffer;
  const std::string_view pooled = own_spelling(generator, code, buffer).value_or(code);
  with_pool(generator.config.name, [&](Pool& pool) { pool.remove(pooled); });
}

void respell_leases(const Generator& generator) {
  with_pool(generator.config.name, [&](Pool& pool) {
    pool.for_each_code([&](std::string_view code) {
      CodeBuffer buffer;
      const auto spelled = own_spelling(generator, code, buffer);
      if (!spelled || *spelled == code) return;
      pool.remove(code);
      pool.enter(*spelled, Pool::State::leased);
    });
  });
}

void forget_pool(std::string_view space) {
  with_pool(space, [](Pool& pool) {
    pool.clear(Pool::State::free);
    pool.clear(Pool::State::leased);
  });
}

}  // namespace shortcode
