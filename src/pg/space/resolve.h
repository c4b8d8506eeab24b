// From what a visitor typed to the row that is meant.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// A row with nothing but its scope, read from the text. With none, the column's default decides.
const Row& row_in_scope(const Table& table, NullableDatum scope);

// Tries the text as given, and then ever more forgiving readings. The first that has a row wins,
// even if that row has expired.
std::optional<FoundRow> resolve(Space& space, std::string_view typed, NullableDatum scope,
                                bool wants_link);
std::optional<FoundRow> resolve(Space& space, std::string_view typed, const Row& in_scope,
                                bool wants_link);

}  // namespace shortcode
