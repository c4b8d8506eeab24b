// From what a visitor typed to the row that is meant.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Tries the text as given, and then ever more forgiving readings. The first that has a row wins,
// even if that row has expired.
std::optional<FoundRow> resolve(Space& space, std::string_view typed, bool wants_link);

}  // namespace shortcode
