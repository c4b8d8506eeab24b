// Reading every code in a space's table, for its owner.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Visits only the codes that are written in the space's alphabet.
void survey_codes(const Space& space, FunctionRef<void(std::string_view)> visit);

}  // namespace shortcode
