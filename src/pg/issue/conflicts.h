// Storing items, and deciding what a conflict means. CONTRIBUTING.md has the rules as a table.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Tries each item's candidate, and leaves it assigned, reused, clashed or unconfirmed. A conflict
// of a generated code never reaches the caller, whose transaction stays usable.
void store_items(Generator& generator, Items items);

}  // namespace shortcode
