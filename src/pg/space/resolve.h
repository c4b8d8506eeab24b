// From a code to its URL.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Null for a code that is unknown, expired or hidden from the caller.
NullableDatum resolve(Space& space, std::string_view code);

}  // namespace shortcode
