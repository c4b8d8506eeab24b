// The defaults of the settings guard and history, which depend on the space's table.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// The space's table must have been inspected.
bool gets_guard_by_default(const Space& space);
bool gets_history_by_default(const Space& space);

// Gives each of the two its default, if the space is new and the changes give it no value, or if
// they give it null.
void decide_protection(Settings& settings, CodeColumn column, const Changes& changes, bool is_new);

}  // namespace shortcode
