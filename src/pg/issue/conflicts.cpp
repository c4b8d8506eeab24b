#include "pg/issue/conflicts.h"

#include "pg/issue/order.h"
#include "pg/issue/reuse.h"
#include "pg/store/table/indexes.h"
#include "pg/store/read/probe.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

using State = Item::State;

// Below this, skipping conflicts row by row costs too little to be worth a subtransaction.
constexpr size_t kRowsWorthASubtransaction = 1000;

// A statement waits for any code that another transaction takes between the probe and the insert.
constexpr size_t kRowsPerProbe = 64;
constexpr size_t kRowsPerRemoteProbe = 10'000;

void write(Store& store, Items items, Skip skip) {
  if (!store.writer->waits_for_codes()) return store.writer->insert(items, skip);
  const size_t step_size = store.table.is_remote ? kRowsPerRemoteProbe : kRowsPerProbe;
  for_each_step(items, step_size, [&](Items step) {
    // A shard shows no uncommitted codes, so a single one is not worth a round trip.
    if (!store.table.is_remote || items.size() > 1) mark_taken(store, step);
    const Items free = gather_proposed(step);
    if (!free.empty()) store.writer->insert(free, skip);
  });
}

bool may_be_from_a_clash(int sqlstate) {
  return sqlstate == ERRCODE_UNIQUE_VIOLATION || sqlstate == ERRCODE_EXCLUSION_VIOLATION;
}

// Gives the violation, if there was one. Then nothing was stored.
ErrorData* try_to_write(Store& store, Items items, Skip skip) {
  if (skip == Skip::any_of_ours) {
    write(store, items, skip);
    return nullptr;
  }
  ErrorData* violation = catch_error(may_be_from_a_clash, [&] { write(store, items, skip); });
  if (violation == nullptr) return nullptr;
  for (Item* item : items) item->try_again();
  return violation;
}

// What is in the table says more than the name of whichever index objected first.
bool explain_conflict(Generator& generator, Item& item) {
  if (settle_by_reuse(generator, item)) return true;
  if (is_taken(generator.store, Key::of(item))) item.state = State::clashed;
  return item.state == State::clashed;
}

// Leaves the item proposed if its candidate deserves another try.
void judge_violation(Generator& generator, Item& item, ErrorData* violation) {
  if (explain_conflict(generator, item)) return;
  const IndexRole role = violated_index(generator.store.table, *violation);
  if (role == IndexRole::reuse && item.is_reusable) return give_up_reuse(generator, item);

  // A trigger changed the code, the other row is already gone, or it is on another server.
  const bool may_be_clash = role == IndexRole::code || role == IndexRole::unnamed;
  if (!may_be_clash || ++item.attempts.unconfirmed_violations >= generator.config.max_attempts) {
    ReThrowError(violation);
  }
  item.state = State::unconfirmed;
}

void store_one(Generator& generator, Item* item, Skip skip) {
  // A skip does not say why. If the table does not either, a violation will.
  for (; item->state == State::proposed; skip = Skip::nothing) {
    CHECK_FOR_INTERRUPTS();
    if (ErrorData* violation = try_to_write(generator.store, {&item, 1}, skip)) {
      judge_violation(generator, *item, violation);
      FreeErrorData(violation);
    } else if (!item->is_done()) {
      explain_conflict(generator, *item);
    }
  }
}

// With two unique indexes in play, a plain insert that waits on one holds a place in the other, and
// could deadlock. One that skips waits before it inserts, so a reusable row tries that first.
Skip first_skip(const Writer& writer, const Item& item) {
  return item.is_reusable || subtransactions_are_scarce() ? writer.best_skip(item) : Skip::nothing;
}

// NOLINTNEXTLINE(misc-no-recursion): it halves
void store_together(Generator& generator, Items items) {
  if (items.empty()) return;
  const Writer& writer = *generator.store.writer;
  const Item& first = *items[0];
  if (items.size() == 1) return store_one(generator, items[0], first_skip(writer, first));

  const bool can_skip = writer.best_skip(first) == Skip::any_of_ours;
  const bool prefers_skip = items.size() < kRowsWorthASubtransaction ||
                            subtransactions_are_scarce() ||
                            (first.is_reusable && writer.waits_for_codes());
  if (!can_skip || !prefers_skip) {
    ErrorData* violation = try_to_write(generator.store, items, Skip::nothing);
    if (violation == nullptr) return;
    if (!first.is_reusable &&
        violated_index(generator.store.table, *violation) == IndexRole::other) {
      ReThrowError(violation);
    }
    FreeErrorData(violation);
    if (!can_skip) {
      store_together(generator, items.first(items.size() / 2));
      return store_together(generator, items.subspan(items.size() / 2));
    }
  }
  write(generator.store, items, Skip::any_of_ours);
  for (Item* item : gather_proposed(items)) {
    if (!explain_conflict(generator, *item)) store_one(generator, item, Skip::nothing);
  }
}

// One taken code would undo a whole batch; after one clash a counter is likely inside a run of
// imported codes; and with no subtransaction, nothing would undo what a skipped row's defaults did.
void set_taken_aside(Store& store, Items items) {
  const bool is_batch = items.size() > 1;
  if (is_batch) sort_and_mark_repeats(store.table, items);
  const bool write_probes = store.writer->waits_for_codes() && (is_batch || !store.table.is_remote);
  if (write_probes) return;
  if (is_batch || items[0]->attempts.clashes > 0 ||
      first_skip(*store.writer, *items[0]) != Skip::nothing) {
    mark_taken_in_order(store, items);
  }
}

}  // namespace

void store_items(Generator& generator, Items items) {
  if (items.empty()) return;
  // The usual single link needs neither a probe nor a subtransaction.
  const Item& first = *items[0];
  if (items.size() == 1 && first.attempts.clashes == 0 &&
      generator.store.writer->skips_freely(first))
    return store_one(generator, items[0], Skip::any_of_ours);
  set_taken_aside(generator.store, items);
  for_each_shape(gather_proposed(items), [&](Items alike) { store_together(generator, alike); });
}

}  // namespace shortcode
