#include "pg/issue/aliases.h"

#include "pg/issue/history_keeping.h"
#include "pg/issue/order.h"
#include "pg/issue/refusals.h"
#include "pg/store/read/probe.h"
#include "pg/store/rows/groups.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using State = Item::State;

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
