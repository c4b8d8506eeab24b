// Splitting a batch into groups of items that are alike, in time that does not grow with the number
// of groups.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// Reorders the items, but keeps their order within each group. Items that are alike may still be
// split over several groups, if their hashes differ or collide with those of other items.
void for_each_group(Items items, FunctionRef<uint32_t(const Item&)> hash_of,
                    FunctionRef<bool(const Item&, const Item&)> are_alike,
                    FunctionRef<void(Items)> visit);

// Items have the same shape if one INSERT can take them all.
void for_each_shape(Items items, FunctionRef<void(Items)> visit);

}  // namespace shortcode
