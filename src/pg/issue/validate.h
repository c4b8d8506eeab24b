// The checks of an item's URL and alias.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

void check_alias(const Space& space, std::string_view alias);

// Gives each row the scope and the prefix that it leaves to their defaults, so that its code and
// its insert agree on them. A default may write, so this must not run where a later row's error
// would undo it.
void evaluate_defaults(const Table& table, std::span<Item> batch);

// Trims the URL, leaves an alias proposed, and decides whether the item is reusable.
void validate(const Space& space, Item& item, size_t element);

}  // namespace shortcode
