// The last resort of a space that is nearly full: looking at every code, the longest first.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Refuses more items than the space has codes, before any time is spent on drawing them.
void require_room_for(const Generator& generator, Items items);

// Gives each item a candidate that is free, or reports that the space is full. If all that are left
// are held by open transactions, it waits for one of those, and leaves the items to the next round.
void sweep(Generator& generator, Items items);

}  // namespace shortcode
