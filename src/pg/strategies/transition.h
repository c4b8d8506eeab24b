// What a change of settings means for the codes that a space has issued and promised.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Both functions refuse a change after which new codes could repeat old ones, or old ones be
// misread.
bool transition_blocks_writers(const Generator& before, const Generator& after);
void make_transition(const Generator& before, Generator& after);

}  // namespace shortcode
