// What a change of settings means for the codes that a space has issued and promised.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Both refuse a change that would make old and new codes meet.
bool transition_blocks_writers(const Generator& before, const Generator& after);
void make_transition(const Generator& before, Generator& after);

}  // namespace shortcode
