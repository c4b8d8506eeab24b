#include "pg/issue/aliases.h"

#include "pg/issue/order.h"
#include "pg/issue/refusals.h"
#include "pg/store/read/probe.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using State = Item::State;

// Bounds the parameters of one statement.
constexpr size_t kRowsAtOnce = 10'000;

void judge_taken(Store& store, Item& item) {
  MemoryContext caller = CurrentMemoryContext;
  with_scratch_memory([&] {
    const auto found =
        store.read(store, {Search::By::code, Key::of(item), Visibility::latest, item.has_url()});
    MemoryContextSwitchTo(caller);
    if (!found || !found->has_url || found->link.url != item.url)
      return refuse_as_taken(item, found ? &*found : nullptr);
    item.state = State::exists;
    if (found->link.code != item.code)
      item.stored = &make<Link>(copy_of(found->link.code), item.url);
  });
}

// It skips if it can, so that a rival who takes the alias meanwhile costs only this row.
void store_one(Store& store, Item* item) {
  const bool can_skip = store.writer->best_skip(*item) == Skip::any_of_ours;
  const auto find_taken = [&] {
    mark_taken(store, {&item, 1});
    if (item->state == State::clashed) judge_taken(store, *item);
  };
  item->state = State::proposed;
  find_taken();
  if (!item->is_done() && can_skip) {
    store.writer->insert({&item, 1}, Skip::any_of_ours);
    if (!item->is_done()) find_taken();
  }
  if (!item->is_done()) store.writer->insert({&item, 1}, Skip::nothing);
}

}  // namespace

void store_aliases(Generator& generator, Items items) {
  Store& store = generator.store;
  if (items.size() > 1) {
    sort_and_mark_repeats(store.table, items);
    mark_taken_in_order(store, items);
    for_each_shape(gather_proposed(items), [&](Items alike) {
      for_each_step(alike, kRowsAtOnce,
                    [&](Items step) { store.writer->insert(step, Skip::nothing); });
    });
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
