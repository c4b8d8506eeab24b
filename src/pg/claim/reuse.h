// Giving a URL the code that it already has.
#pragma once

#include "pg/claim/row.h"
#include "pg/strategies/strategy.h"

namespace shortcode {

// Settles the request if it is reusable and the caller can see a row that will do.
bool settle_by_reuse(Space& space, const Row& row, Request& request);

// For a request that the reuse index refused, though no such row was to be seen. Raises 40001 if
// the row is newer than the snapshot. Otherwise it is not the caller's, and this one stands alone.
void give_up_reuse(Space& space, const Row& row, Request& request);

}  // namespace shortcode
