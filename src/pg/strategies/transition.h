// What a change of settings means for the codes that a space has issued and promised.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Refuses a change that would make old and new codes meet.
void make_transition(const Generator& before, Generator& after);

}  // namespace shortcode
