// Giving a URL the code that it already has.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Raises now what a column's default would raise when the item looks for its URL's row.
void check_reuse_key(const Table& table, const Item& item);

// Gives a reusable item the code of its URL's row, if the caller can see one.
bool try_to_reuse(Generator& generator, Item& item);

// For an item that the reuse index refused, though no such row was to be seen. Raises 40001 if the
// row is newer than the snapshot. Otherwise it is not the caller's, and this one stands alone.
void give_up_reuse(Generator& generator, Item& item);

// Moves to the back each reusable item whose canonical URL an earlier one has. Both parts keep the
// caller's order.
Items gather_first_of_each_url(Items items);

}  // namespace shortcode
