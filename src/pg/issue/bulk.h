// Calls that store many rows: taking turns, and working in chunks that bound memory.
#pragma once

#include "pg/issue/issue.h"

namespace shortcode {

// Fills in the next item, and gives the bytes that it allocated for that.
using ItemSource = FunctionRef<size_t(Item&)>;

// Like with_space_for_rows, once it is this call's turn at the table.
void with_bulk_turn(std::string_view name, size_t count, FunctionRef<void(Space&)> work);

// For a batch whose rows bear on each other, and so cannot be split.
void issue_in_turn(Space& space, std::span<Item> batch, OnError on_error, size_t first_element = 0);

// Visits the items in the source's order.
void issue_in_chunks(Space& space, size_t count, ItemSource source,
                     FunctionRef<void(const Item&)> visit);

}  // namespace shortcode
