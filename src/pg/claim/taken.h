// Looking for codes in a space's table. "Free" is never more than a hope: the insert decides.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// On local tables this sees every row, uncommitted ones and those that row security hides too.
bool is_taken(Space& space, std::string_view code);

// Marks as clashed those that are.
void mark_taken(Space& space, Requests requests);

// The same, for requests in the order of their codes.
void mark_taken_in_order(Space& space, Requests requests);

}  // namespace shortcode
