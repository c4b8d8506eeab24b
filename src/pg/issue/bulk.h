// Calls that store many rows: taking turns, and working in chunks that bound memory.
#pragma once

#include "pg/issue/issue.h"

namespace shortcode {

// A chunk spends one subtransaction, and takes one pass over the index. Rows with URLs gain nothing
// from the larger size, because storing them in the order of codes reads their URLs in no order.
constexpr size_t kCodesPerChunk = 1U << 20U;
constexpr size_t kLinksPerChunk = 1U << 19U;

// Fills in the next item, and returns the number of bytes that it allocated.
using ItemSource = FunctionRef<size_t(Item&)>;

// Like with_space_for_rows, but it first waits for the table's bulk turn.
void with_bulk_turn(std::string_view name, size_t count, FunctionRef<void(Space&)> work);

// Stores a batch whose rows depend on each other, and so cannot be split into chunks.
void issue_in_turn(Space& space, std::span<Item> batch, OnError on_error, size_t first_element = 0);

// Visits the items in the source's order.
void issue_in_chunks(Space& space, size_t count, size_t rows_per_chunk, ItemSource source,
                     FunctionRef<void(const Item&)> visit);

}  // namespace shortcode
