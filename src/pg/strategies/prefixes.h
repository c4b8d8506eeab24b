// A format that starts with a {column} gives each code the value that its row has there.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Refuses such a format for a strategy that cannot serve it.
void require_prefix_is_possible(const Generator& generator);

// The row with its prefix, if the format needs one. Refuses a value that cannot be a prefix.
const Row& with_prefix(const Generator& generator, const Row& row);

// Reorders the items, and visits together those that compete for the same codes: they share their
// scope and their prefix.
void for_each_group_of_rivals(const Table& table, Items items, FunctionRef<void(Items)> visit);

}  // namespace shortcode
