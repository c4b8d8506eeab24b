// Turning settings into a space that works, and saving it.
#pragma once

#include "pg/space/space.h"
#include "pg/space/stored.h"

namespace shortcode {

// The lock on the table that changing the space to those settings would take, or NoLock.
LOCKMODE lock_for_change(const StoredSpace& stored, const Settings& wanted);

// From settings that already hold `changes`. Refuses them if they cannot work.
Space& prepare_space(StoredSpace stored, const Changes& changes);

// To the registry and the mirror, with the triggers that it asks for.
void save_space(const Space& space);

}  // namespace shortcode
