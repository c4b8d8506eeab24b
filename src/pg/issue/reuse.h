// Giving a URL the code that it already has.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Evaluates the defaults of the reuse key's columns, so that an error in one is blamed on this row
// and does not come later, during the lookup.
void check_reuse_key(const Table& table, const Item& item);

// Gives a reusable item the code of its URL's row, if the caller can see one.
bool try_to_reuse(Generator& generator, Item& item);

// For an item that the reuse index refused, although no row for its URL was found. Raises 40001 if
// that row is newer than the snapshot. Otherwise the caller cannot reuse that row, and the item
// becomes not reusable.
void give_up_reuse(Generator& generator, Item& item);

// Moves to the back each reusable item whose canonical URL an earlier item has, and returns the
// others. Both parts keep the caller's order.
Items gather_first_of_each_url(Items items);

}  // namespace shortcode
