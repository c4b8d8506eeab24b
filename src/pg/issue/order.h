// Putting a batch in the order of its codes.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

// Neighbours in the index then share its pages. Items already have their codes, so this gives
// neighbours in the input nothing in common. One whose code an earlier item has is marked clashed.
void sort_and_mark_repeats(const Table& table, Items items);

}  // namespace shortcode
