// Putting a batch in the order of its codes.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

// Sorts the items by code, so that consecutive inserts touch the same index pages. The codes are
// already chosen, so sorting does not give similar codes to neighbours in the input. An item that
// repeats an earlier item's code is marked clashed.
void sort_and_mark_repeats(const Table& table, Items items);

}  // namespace shortcode
