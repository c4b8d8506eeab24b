// The last resort of a space that is nearly full: looking at every code of its greatest length.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Gives each item a candidate that is free, or reports that the space is full. If all that are left
// are held by open transactions, it waits to see what becomes of them.
void sweep(Generator& generator, Items items);

}  // namespace shortcode
