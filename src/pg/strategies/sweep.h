// The last resort of a space that is nearly full: looking at every code, the longest first.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Refuses more items than the space has codes, before any time is spent on drawing them.
void require_room_for(const Generator& generator, Items items);

// Gives each item a free candidate, or reports that the space is full. If open transactions hold
// all the remaining codes, it waits for one of those transactions and leaves the items to the next
// round.
void sweep(Generator& generator, Items items);

}  // namespace shortcode
