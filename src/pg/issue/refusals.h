// Telling which row of a batch an error is about, and going on without it.
#pragma once

#include "pg/store/rows/item.h"

namespace shortcode {

// What happens when a row's own values cause an error. Any other error is always raised unchanged.
enum class OnError : uint8_t {
  raise,  // the error is raised unchanged
  stop,   // the row is refused, and the call then fails with an error that names it
  skip,   // the row is refused, and the rest go on
};

// Refuses the item. It keeps the message, and frees whatever else `write_message` allocated.
void refuse(Item& item, int sqlstate, FunctionRef<const char*()> write_message);

// Runs `check` on each item that is not refused yet, and treats its errors as `on_error` says.
// `check` must write nothing.
void check_each(std::span<Item> batch, OnError on_error, FunctionRef<void(Item&)> check);

// Runs `store` on `items`, which are proposed items of the batch, and treats each row's error as
// `on_error` says. `defers_triggers` says whether storing a row may leave a trigger to fire at
// commit.
void store_those_that_pass(std::span<const Item> batch, Items items, OnError on_error,
                           bool defers_triggers, FunctionRef<void(Items)> store);

}  // namespace shortcode
