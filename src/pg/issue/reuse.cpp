#include "pg/issue/reuse.h"

#include "pg/support/crypto.h"

namespace shortcode {
namespace {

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

}  // namespace

void check_reuse_key(const Table& table, const Item& item) {
  if (!item.is_reusable) return;
  for (const KeyPart& part : table.reuse_key.parts) {
    if (part.role != KeyPart::Role::tenant) continue;
    with_scratch_memory([&] { value_in_row(table, *item.row, part.column); });
  }
}

bool try_to_reuse(Generator& generator, Item& item) {
  if (!item.is_reusable) return false;
  CHECK_FOR_INTERRUPTS();
  item.stored = find_reusable(generator, item, Visibility::transaction);
  if (item.stored != nullptr) item.state = Item::State::reused;
  return item.stored != nullptr;
}

void give_up_reuse(Generator& generator, Item& item) {
  if (has_lost_race(generator, item)) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access due to a concurrent link to the same URL"),
            errhint("Retry the transaction, and it will get that link's code."));
  }
  item.is_reusable = false;
}

Items gather_first_of_each_url(Items items) {
  const auto is_reusable = [](const Item* item) { return item->is_reusable; };
  if (items.size() <= 1 || std::ranges::none_of(items, is_reusable)) return items;

  // Eight bytes of the digest are enough. An item that is mistaken for a repeat is only stored
  // later.
  struct Keyed {
    uint64_t digest;
    Item* item;
    bool is_repeat;
  };
  const auto keyed = allocate<Keyed>(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    CHECK_FOR_INTERRUPTS();
    keyed[i].item = items[i];
    if (items[i]->is_reusable)
      memcpy(&keyed[i].digest, url_digest(items[i]->url).data(), sizeof(uint64_t));
  }
  std::ranges::sort(keyed, {}, [](const Keyed& k) { return std::pair(k.digest, k.item); });
  for (size_t i = 1; i < keyed.size(); ++i) {
    keyed[i].is_repeat = keyed[i].item->is_reusable && keyed[i].digest == keyed[i - 1].digest;
  }
  std::ranges::sort(keyed, {}, [](const Keyed& k) { return std::pair(k.is_repeat, k.item); });
  std::ranges::transform(keyed, items.begin(), &Keyed::item);
  const size_t firsts = std::ranges::count(keyed, false, &Keyed::is_repeat);
  pfree(keyed.data());
  return items.first(firsts);
}

}  // namespace shortcode
