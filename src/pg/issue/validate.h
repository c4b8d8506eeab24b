// The checks of an item's URL and alias.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

void check_alias(const Space& space, std::string_view alias);

// Trims the URL, leaves an alias proposed, and decides whether the item is reusable.
void validate(const Space& space, Item& item, size_t element);

}  // namespace shortcode
