// What becomes of a space's former codes when the space is defined, or its table gets a partition.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Without one, a published table refuses every UPDATE and DELETE.
bool lacks_replica_identity(const History& history);

// Makes a history_table that the changes name, and adapts it to a new scope. `before` is nullptr
// for a new space.
void prepare_history_table(Space& space, const Settings* before, const Changes& changes);

// Brings the former codes in line with the space's new settings.
void carry_former_codes(Space& space, const Settings* before);

// The rows of a partition that is attached are other rows than those which had their codes before.
void cut_off_successors_in(Space& space, Oid partition);

}  // namespace shortcode
