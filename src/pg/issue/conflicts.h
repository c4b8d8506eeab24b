// Storing items, and deciding what a conflict means. CONTRIBUTING.md has the rules as a table.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Tries each item's candidate, and leaves it assigned, reused, clashed or unconfirmed. The clash of
// a generated code is not raised, so the caller's transaction stays usable. The exception is a
// violation that no probe confirms, which is raised after max_attempts tries.
void store_items(Generator& generator, Items items);

// Gives a reusable item the code of its URL's row, if the caller can see one.
bool try_to_reuse(Generator& generator, Item& item);

// For a call that reports on each row. Leaves each alias assigned or, if it is taken, in the state
// exists or refused. Of two equal aliases, the first wins. Any other fault is raised as an error.
void store_aliases(Store& store, Items items);

// Refuses the item with 23505. `holder` is the row that its code leads to, if the caller can see
// it.
void refuse_as_taken(Item& item, const FoundRow* holder);

}  // namespace shortcode
