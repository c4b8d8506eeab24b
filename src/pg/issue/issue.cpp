#include "pg/issue/issue.h"

#include "pg/issue/aliases.h"
#include "pg/issue/conflicts.h"
#include "pg/issue/reuse.h"
#include "pg/issue/validate.h"
#include "pg/space/cache.h"
#include "pg/store/read/visibility.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/leases.h"

namespace shortcode {
namespace {

// The first item of each URL is stored before its repeats, which then find its row as later single
// calls would.
Generator& reuse_or_generate(Generator& generator, Items items,
                             FunctionRef<void(Generator&, Items)> store) {
  Generator* current = &generator;
  const auto issue_codes = [&](Items some) {
    some = move_to_front_if(some, [&](Item& item) { return !try_to_reuse(*current, item); });
    current = &assign_codes(*current, propose_by_strategy, some, store);
  };
  const Items firsts = gather_first_of_each_url(items);
  issue_codes(firsts);
  for_each_chunk(items.subspan(firsts.size()), 1, issue_codes);
  return *current;
}

// A change to the pool strategy does not wait for writers, so a lease may have taken a code after
// we drew it and before we stored its row.
void require_not_leased(const Generator& began, const Generator& ended,
                        std::span<const Item> batch) {
  if (&began.strategy == &ended.strategy) return;
  for (const Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state != Item::State::assigned || item.origin == Item::Origin::alias ||
        !is_on_lease(ended, item.code))
      continue;
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("space \"%s\" leased one of this call's codes meanwhile", ended.config.name),
            errhint("Retry the transaction."));
  }
}

}  // namespace

void issue(Space& space, std::span<Item> batch, OnError on_error, size_t first_element) {
  evaluate_defaults(space.table(), batch);
  check_each(batch, on_error, [&](Item& item) {
    validate(space, item, first_element == 0 ? 0 : first_element + (&item - batch.data()));
    if (on_error != OnError::raise) check_reuse_key(space.table(), item);
  });

  // Aliases go first, so that no generated code of the batch takes one.
  Generator* current = &latest_version_of(space.generator);
  const bool defers_triggers = current->store.writer->traits.has_deferrable_trigger;
  Items items = pointers_to(batch);
  if (const Items aliases = gather_proposed(items); !aliases.empty()) {
    store_those_that_pass(batch, aliases, on_error, defers_triggers, [&](Items some) {
      if (on_error != OnError::raise) return store_aliases(current->store, some);
      for_each_chunk(some, 1,
                     [&](Items one) { current->store.writer->insert(one, OnConflict::raise); });
    });
    current = &latest_version_of(*current);
    for (const Item* alias : aliases) {
      CHECK_FOR_INTERRUPTS();
      if (alias->state == Item::State::assigned) on_alias(*current, alias->result().code);
    }
    std::ranges::transform(batch, items.begin(), [](Item& item) { return &item; });
  }

  items = gather_unfinished(items);
  const Generator& last =
      reuse_or_generate(*current, items, [&](Generator& generator, Items proposed) {
        store_those_that_pass(batch, proposed, on_error, defers_triggers,
                              [&](Items some) { store_items(generator, some); });
      });
  require_not_leased(*current, last, batch);
  make_inserts_visible_to_statement();
}

void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work) {
  Space& space = open_space(name, Access::write);
  require_liveness_columns(space.table());
  Relation table = table_open(space.table().id, NoLock);
  work(space);
  table_close(table, NoLock);
}

}  // namespace shortcode
