#include "pg/store/rows/item.h"

namespace shortcode {
namespace {

void sort_by_hash(Items items, FunctionRef<uint32_t(const Item&)> hash_of) {
  with_scratch_memory([&] {
    const Items unsorted = copy_of<Item*>(items);
    const auto keys = allocate<std::pair<uint32_t, uint32_t>>(items.size());
    for (uint32_t i = 0; i < keys.size(); ++i) keys[i] = {hash_of(*items[i]), i};
    std::ranges::sort(keys);
    for (size_t i = 0; i < keys.size(); ++i) items[i] = unsorted[keys[i].second];
  });
}

}  // namespace

void for_each_group(Items items, FunctionRef<uint32_t(const Item&)> hash_of,
                    FunctionRef<bool(const Item&, const Item&)> are_alike,
                    FunctionRef<void(Items)> visit) {
  for (bool is_sorted = false; !items.empty(); is_sorted = true) {
    CHECK_FOR_INTERRUPTS();
    const auto is_like_first = [&](const Item* item) { return are_alike(*items[0], *item); };
    const auto end = std::find_if_not(items.begin() + 1, items.end(), is_like_first);
    if (end != items.end() && !is_sorted) {
      sort_by_hash(items, hash_of);
    } else {
      visit({items.begin(), end});
      items = {end, items.end()};
    }
  }
}

void for_each_shape(Items items, FunctionRef<void(Items)> visit) {
  const auto flags_of = [](const Item& item) {
    return (item.is_reusable ? 1U : 0U) | (item.has_url() ? 2U : 0U);
  };
  for_each_group(
      items, [&](const Item& item) { return hash_of_shape(item.row->fields) ^ flags_of(item); },
      [&](const Item& a, const Item& b) {
        return flags_of(a) == flags_of(b) &&
               (a.row == b.row || std::ranges::equal(a.row->fields, b.row->fields));
      },
      visit);
}

}  // namespace shortcode
