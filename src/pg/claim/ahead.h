// Codes that are made before their rows.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

std::string_view next_code(Space& space);

void lease_codes(Space& space, int count, FunctionRef<void(std::string_view)> visit);

// Gives the number added.
int64_t refill_pool(Space& space, int count);

}  // namespace shortcode
