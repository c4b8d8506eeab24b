// Storing aliases for a call that reports on each row.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Leaves each item assigned or, if its code is taken, in the state exists or refused. Of two equal
// aliases, the first wins. Any other fault is raised as an error.
void store_aliases(Store& store, Items items);

// Refuses the item with 23505. `holder` is the row that its code leads to, if the caller can see
// it.
void refuse_as_taken(Item& item, const FoundRow* holder);

}  // namespace shortcode
