// What a change of settings means for the codes that a space has issued and promised.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Both functions refuse a change after which new codes could repeat old ones, or old ones be
// misread.

// Whether the change must wait for the space's writers.
bool transition_blocks_writers(const Generator& before, const Generator& after);

// Brings the counter and the pool in line with the new settings.
void make_transition(const Generator& before, Generator& after);

}  // namespace shortcode
