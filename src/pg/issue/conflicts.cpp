#include "pg/issue/conflicts.h"

#include "pg/issue/refusals.h"
#include "pg/issue/triggers.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

using State = Item::State;

// A bulk call may look up a million URLs, so all the lookup's memory is freed except for the link.
const Link* find_reusable(Generator& generator, const Item& item, Visibility visibility,
                          Search::By by = Search::By::url) {
  MemoryContext caller = CurrentMemoryContext;
  const Link* link = nullptr;
  with_scratch_memory([&] {
    const auto found =
        generator.store.reader.find({by, Key::of(item), visibility, item.wants_stored_url});
    if (!found) return;
    const bool is_respelled = found->has_url && found->link.url != item.url;
    MemoryContextSwitchTo(caller);
    link =
        &make<Link>(copy_of(found->link.code), is_respelled ? copy_of(found->link.url) : item.url);
  });
  return link;
}

// Whether the row that the reuse index objected to is newer than the snapshot.
bool has_lost_race(Generator& generator, const Item& item) {
  const Table& table = generator.store.table;
  // postgres_fdw reads a shard with one snapshot, at any level, so the newer row cannot be seen.
  if (table.has_foreign_parts)
    return find_reusable(generator, item, Visibility::latest, Search::By::any_url) == nullptr;
  if (!IsolationUsesXactSnapshot()) return false;
  // Citus keeps one snapshot of a shard too, but only above READ COMMITTED.
  if (table.is_remote)
    return find_reusable(generator, item, Visibility::transaction, Search::By::any_url) == nullptr;
  return find_reusable(generator, item, Visibility::latest) != nullptr;
}

// For a smaller batch, skipping conflicts row by row is cheap enough that a subtransaction is not
// worth spending.
constexpr size_t kRowsWorthASubtransaction = 1000;

// A statement waits for any code that another transaction takes between the probe and the insert,
// so that gap is kept short. On shards, the round trips matter more.
constexpr size_t kRowsPerProbe = 64;
constexpr size_t kRowsPerRemoteProbe = 10'000;

// What became of the last try to store these very candidates.
enum class LastTry { none, batch_failed, unexplained };

struct Approach {
  OnConflict on_conflict;
  bool catches;  // whether the insert runs in a subtransaction
  bool probes;   // whether taken codes are first looked for and set aside
  size_t rows_per_step;
};

// CONTRIBUTING.md has these rules as a table, in the same order.
Approach choose_approach(const Writer& writer, Items items, LastTry last_try) {
  const Item& first = *items[0];
  const bool is_batch = items.size() > 1;
  const bool is_remote = writer.table.is_remote;
  const bool may_wait = !writer.takes_fast_path();
  const OnConflict best = writer.best_skip(first);
  const bool can_skip = best == OnConflict::skip_code_or_url;
  const bool skips_freely = can_skip && !may_wait && writer.traits.skips_freely;

  bool skips = false;
  if (last_try == LastTry::unexplained) {
    // The row was skipped, but no conflicting row was found. A plain insert gives the error.
    skips = false;
  } else if (!is_batch) {
    // A plain insert would wait for a URL while it holds its entry in the code's index, and could
    // deadlock. An insert that skips waits before it inserts anything.
    skips = skips_freely || first.is_reusable || subtransactions_are_scarce();
  } else if (can_skip) {
    skips = last_try == LastTry::batch_failed || items.size() < kRowsWorthASubtransaction ||
            (first.is_reusable && may_wait) || subtransactions_are_scarce();
  }
  const OnConflict on_conflict = skips ? best : OnConflict::raise;

  // A history's trigger raises an error for a former code, which no insert can skip.
  const bool may_meet_trigger =
      writer.traits.has_others_history || (writer.traits.has_own_history && may_wait);
  const bool catches = on_conflict != OnConflict::skip_code_or_url ||
                       (may_meet_trigger && !subtransactions_are_scarce());

  // There are four reasons to probe. One taken code would undo a whole batch. After a clash, a
  // counter may be inside a run of imported codes. A statement would wait for an uncommitted code.
  // A skip would not undo the side effects of the row's defaults.
  const bool probes = is_batch || first.attempts.clashes > 0 || (may_wait && !is_remote) ||
                      (on_conflict != OnConflict::raise && !skips_freely);
  return {on_conflict, catches, probes,
          !may_wait   ? items.size()
          : is_remote ? kRowsPerRemoteProbe
                      : kRowsPerProbe};
}

bool may_be_from_a_clash(int sqlstate) {
  return sqlstate == ERRCODE_UNIQUE_VIOLATION || sqlstate == ERRCODE_EXCLUSION_VIOLATION;
}

// Returns the violation, if there was one. In that case nothing was stored.
ErrorData* try_to_write(Store& store, Items items, const Approach& approach) {
  const auto write = [&] {
    for_each_chunk(items, approach.rows_per_step, [&](Items step) {
      if (approach.probes) mark_taken(store.reader, step, true);
      const Items free = gather_proposed(step);
      if (!free.empty()) store.writer->insert(free, approach.on_conflict);
    });
  };
  if (!approach.catches) {
    write();
    return nullptr;
  }
  ErrorData* violation = catch_error(may_be_from_a_clash, write);
  if (violation == nullptr) return nullptr;
  for (Item* item : items) item->try_again();
  return violation;
}

// Looks in the table for the cause of a conflict, which is more reliable than the name of the first
// index that objected. Returns true if the item is now reused or clashed.
bool explain_conflict(Generator& generator, Item& item) {
  if (try_to_reuse(generator, item)) return true;
  if (is_taken(generator.store.reader, Key::of(item))) item.state = State::clashed;
  return item.state == State::clashed;
}

// For an item that the reuse index refused, although no row for its URL was found. Raises 40001 if
// that row is newer than the snapshot. Otherwise the caller cannot reuse that row, and the item
// becomes not reusable.
void give_up_reuse(Generator& generator, Item& item) {
  if (has_lost_race(generator, item)) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access due to a concurrent link to the same URL"),
            errhint("Retry the transaction, and it will get that link's code."));
  }
  item.is_reusable = false;
}

// Leaves the item proposed if its candidate deserves another try.
void judge_violation(Generator& generator, Item& item, ErrorData* violation) {
  if (explain_conflict(generator, item)) return;
  const IndexRole role = violated_index(generator.store.table, *violation);
  if (role == IndexRole::reuse && item.is_reusable) return give_up_reuse(generator, item);

  // The probe can miss a real clash: a trigger changed the code, or the other row is already gone,
  // or it is on another server.
  const bool may_be_clash = role == IndexRole::code || role == IndexRole::unnamed;
  if (!may_be_clash || ++item.attempts.unconfirmed_violations >= generator.config.max_attempts) {
    ReThrowError(violation);
  }
  item.state = State::unconfirmed;
}

// The items have the same shape, are proposed, and are in the order of their codes.
void store_alike(Generator& generator, Items items, LastTry last_try = LastTry::none) {
  Store& store = generator.store;
  ErrorData* violation =
      try_to_write(store, items, choose_approach(*store.writer, items, last_try));
  if (violation != nullptr && items.size() > 1) {
    if (!items[0]->is_reusable && violated_index(store.table, *violation) == IndexRole::other)
      ReThrowError(violation);
    FreeErrorData(violation);
    // Setting clashes aside has upset the order of codes, on which the next probe relies.
    sort_and_mark_repeats(store.table, items);
    if (last_try != LastTry::batch_failed &&
        store.writer->best_skip(*items[0]) == OnConflict::skip_code_or_url)
      return store_alike(generator, items, LastTry::batch_failed);
    return for_each_chunk(items, (items.size() + 1) / 2,
                          [&](Items half) { store_alike(generator, half); });
  }

  for (Item* item : gather_proposed(items)) {
    if (violation == nullptr) {
      explain_conflict(generator, *item);
    } else {
      judge_violation(generator, *item, violation);
      FreeErrorData(violation);
    }
    if (item->state == State::proposed) store_alike(generator, {&item, 1}, LastTry::unexplained);
  }
}

// Finds the row that has the alias. Under SERIALIZABLE, reporting a row that the snapshot lacks
// would break serializability, so that case raises 40001.
std::optional<FoundRow> find_holder(Reader& reader, const Item& item) {
  const auto find = [&](Visibility visibility) {
    return reader.find({Search::By::code, Key::of(item), visibility, item.has_url()});
  };
  if (!IsolationIsSerializable()) return find(Visibility::latest);
  const auto found = find(Visibility::transaction);
  if (found || !find(Visibility::latest)) return found;
  ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
          errmsg("could not serialize access due to a concurrent row with code \"%s\"",
                 excerpt(item.code)),
          errhint("Retry the transaction."));
}

void judge_taken(Store& store, Item& item) {
  MemoryContext caller = CurrentMemoryContext;
  with_scratch_memory([&] {
    const auto found = find_holder(store.reader, item);
    const bool is_former = !found && is_in_history(store.reader, Key::of(item));
    MemoryContextSwitchTo(caller);
    if (is_former) {
      return refuse(item, ERRCODE_UNIQUE_VIOLATION,
                    [&] { return describe_former_code(item.code); });
    }
    // In a list of codes with no URLs, the code is all there is to compare.
    const bool is_same = found && (item.has_url() ? found->has_url && found->link.url == item.url
                                                  : item.is_imported);
    if (!is_same) return refuse_as_taken(item, found ? &*found : nullptr);
    item.state = State::exists;
    if (found->link.code != item.code)
      item.stored = &make<Link>(copy_of(found->link.code), item.url);
  });
}

// The insert skips conflicts if it can, so that an alias which is taken meanwhile fails only this
// row and not the batch.
void store_one(Store& store, Item* item) {
  const bool can_skip = store.writer->best_skip(*item) == OnConflict::skip_code_or_url;
  const auto find_taken = [&] {
    mark_taken(store.reader, {&item, 1});
    if (item->state == State::clashed) judge_taken(store, *item);
  };
  item->state = State::proposed;
  find_taken();
  if (!item->is_done() && can_skip) {
    store.writer->insert({&item, 1}, OnConflict::skip_code_or_url);
    if (!item->is_done()) find_taken();
  }
  if (!item->is_done()) store.writer->insert({&item, 1}, OnConflict::raise);
}

}  // namespace

bool try_to_reuse(Generator& generator, Item& item) {
  if (!item.is_reusable) return false;
  CHECK_FOR_INTERRUPTS();
  item.stored = find_reusable(generator, item, Visibility::transaction);
  if (item.stored != nullptr) item.state = Item::State::reused;
  return item.stored != nullptr;
}

void store_items(Generator& generator, Items items) {
  if (items.size() > 1) sort_and_mark_repeats(generator.store.table, items);
  for_each_shape(gather_proposed(items), [&](Items alike) { store_alike(generator, alike); });
}

void store_aliases(Store& store, Items items) {
  if (items.size() > 1) {
    sort_and_mark_repeats(store.table, items);
    mark_taken(store.reader, items, true);
    for_each_shape(gather_proposed(items),
                   [&](Items alike) { store.writer->insert(alike, OnConflict::raise); });
  }
  for (Item* item : items) {
    CHECK_FOR_INTERRUPTS();
    if (!item->is_done()) store_one(store, item);
  }
}

void refuse_as_taken(Item& item, const FoundRow* holder) {
  refuse(item, ERRCODE_UNIQUE_VIOLATION, [&] {
    if (holder == nullptr || !holder->has_url)
      return psprintf("alias \"%s\" is taken", excerpt(item.code));
    return psprintf("alias \"%s\" is taken: it leads to %s", excerpt(item.code),
                    copy_of(holder->link.url).data());
  });
}

}  // namespace shortcode
