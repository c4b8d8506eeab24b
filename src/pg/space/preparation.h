// Turning settings into a space that works, and saving it.
#pragma once

#include "pg/space/space.h"
#include "pg/space/stored.h"

namespace shortcode {

// The lock on the table that changing the space to those settings would take, or NoLock.
LOCKMODE lock_for_change(const StoredSpace& stored, const Settings& wanted);

// Builds and checks a space whose settings already include `changes`. Raises an error if they
// cannot work.
Space& prepare_space(StoredSpace stored, const Changes& changes);

// Writes the settings to the registry and the mirror, and makes or drops the space's triggers.
void save_space(const Space& space);

}  // namespace shortcode
