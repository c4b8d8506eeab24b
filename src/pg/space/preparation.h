// Turning settings into a space that works, and saving it.
#pragma once

#include "pg/space/space.h"
#include "pg/space/stored.h"

namespace shortcode {

// The lock on the table that changing the space to those settings would take, or NoLock.
LOCKMODE lock_for_change(const StoredSpace& stored, const Settings& wanted);

// Builds and checks a space whose settings already include `changes`. Raises an error if they
// cannot work. `before` is nullptr for a new space.
Space& prepare_space(StoredSpace stored, const Changes& changes, const Settings* before);

// Saves what prepare_space remembers of the table, if the table has been renamed or has got an
// expiry since, or if an earlier release saved the space. It is for a space that is about to be
// written to. One that has only its mirror stays unregistered, and catches up only for an expiry.
void catch_up_with_table(const Space& space);

// Writes the settings to the registry and the mirror, and makes or drops the space's triggers.
void save_space(const Space& space);

}  // namespace shortcode
