// Inserting one row under a code.
#pragma once

#include "pg/claim/row.h"
#include "pg/strategies/strategy.h"

namespace shortcode {

// Both give the code as it was stored. An empty URL is none.
std::string_view insert_with_new_code(Space& space, const Row& row, std::string_view url);
std::string_view insert_with_alias(Space& space, const Row& row, std::string_view url,
                                   std::string_view alias);

// Tries the request's candidate. Whatever comes of it, the caller's transaction stays usable.
void claim_row(Space& space, const Row& row, Request* request);

}  // namespace shortcode
