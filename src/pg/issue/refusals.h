// Telling which row of a batch an error is about, and going on without it.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// What a row's own fault does. Any other error always comes out as it is.
enum class OnError : uint8_t {
  raise,  // it comes out as it is
  stop,   // the row is refused, and the call then fails with an error that names it
  skip,   // the row is refused, and the rest go on
};

// Keeps the message alone, and not what was allocated to write it.
void refuse(Item& item, int sqlstate, FunctionRef<const char*()> write_message);

// For a step that writes nothing. It leaves out items that are refused already.
void check_each(std::span<Item> batch, OnError on_error, FunctionRef<void(Item&)> check);

// Runs `store` on proposed items of the batch, less those that it fails for. `defers_triggers` says
// whether storing a row may leave a trigger to fire at commit.
void store_those_that_pass(std::span<const Item> batch, Items items, OnError on_error,
                           bool defers_triggers, FunctionRef<void(Items)> store);

}  // namespace shortcode
