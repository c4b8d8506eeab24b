// Storing rows without the executor, in a table so plain that an INSERT would do nothing more.
#pragma once

#include "pg/claim/row.h"
#include "pg/strategies/strategy.h"

namespace shortcode {

// Gives false, with nothing stored, if the table or the rows need a real INSERT. A taken code
// raises the usual unique violation.
bool insert_directly(Space& space, const Row& row, Requests requests);

}  // namespace shortcode
