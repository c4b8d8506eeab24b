// The one pipeline behind every function that stores a row: validate, reuse, propose, store.
#pragma once

#include "pg/issue/refusals.h"
#include "pg/space/space.h"

namespace shortcode {

// Each item comes with its URL as typed, its alias if it has one, and its row. `first_element` is
// the first item's position in the caller's array, for messages, or 0 if there is no array.
void issue(Space& space, std::span<Item> batch, OnError on_error = OnError::raise,
           size_t first_element = 0);

// Opens the space for writing. While `work` runs, no default, check or trigger can alter its table.
void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work);

}  // namespace shortcode
