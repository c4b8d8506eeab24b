// Storing items, and deciding what a conflict means. CONTRIBUTING.md has the rules as a table.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Tries each item's candidate, and leaves it assigned, reused, clashed or unconfirmed. The clash of
// a generated code is not raised, so the caller's transaction stays usable. The exception is a
// violation that no probe confirms, which is raised after max_attempts tries.
void store_items(Generator& generator, Items items);

}  // namespace shortcode
