#include "pg/issue/order.h"

namespace shortcode {
namespace {

bool comes_first(const Table& table, const Item& a, const Item& b) {
  int order = compare_codes(a.code, b.code);
  if (order == 0 && table.heeds_case) order = a.code.compare(b.code);
  if (order != 0) return order < 0;
  // Rows in the same scope become neighbours.
  return std::pair(hash_of_scope(table, *a.row), &a) < std::pair(hash_of_scope(table, *b.row), &b);
}

// Returns the size of the prefix that all the codes share. The sort keys skip it, because a
// format's fixed text would make them all equal and leave the work to slow comparisons.
size_t shared_prefix_size(Items items) {
  std::string_view prefix = items[0]->code;
  for (size_t i = 1; i < items.size() && !prefix.empty(); ++i)
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, items[i]->code).in1};
  return prefix.size();
}

}  // namespace

void sort_and_mark_repeats(const Table& table, Items items) {
  struct Keyed {
    uint64_t key;
    Item* item;
  };
  const auto keyed = allocate<Keyed>(items.size());
  const size_t shared = items.empty() ? 0 : shared_prefix_size(items);
  std::ranges::transform(items, keyed.begin(), [&](Item* item) {
    return Keyed{sort_key(item->code.substr(shared)), item};
  });
  std::ranges::sort(keyed, [&](const Keyed& a, const Keyed& b) {
    if (a.key != b.key) return a.key < b.key;
    CHECK_FOR_INTERRUPTS();
    return comes_first(table, *a.item, *b.item);
  });
  for (size_t i = 1; i < keyed.size(); ++i) {
    if (keyed[i].key != keyed[i - 1].key) continue;
    const Item& earlier = *keyed[i - 1].item;
    Item& item = *keyed[i].item;
    if (table.is_same_code(earlier.code, item.code) &&
        have_same_scope(table, *earlier.row, *item.row)) {
      item.state = Item::State::clashed;
    }
  }
  std::ranges::transform(keyed, items.begin(), &Keyed::item);
  pfree(keyed.data());
}

}  // namespace shortcode
