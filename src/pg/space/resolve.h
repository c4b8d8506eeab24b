// From what a visitor typed to the row that is meant.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Returns a row that holds only the scope, read from its text. If `scope` is NULL, the column's
// default decides.
const Row& row_in_scope(const Table& table, NullableDatum scope);

// Finds the row that has this code now, or had it before a rename. If that row is gone or hidden,
// the status says so.
std::optional<FoundRow> find_exactly(Space& space, const Key& key, bool wants_link);

// Whether the space has a format that the text does not fit, once white space and closing marks are
// removed.
bool is_mistyped(const Space& space, std::string_view typed);

// Tries the text as given, and then ever more forgiving readings of it. The first reading that is
// or was a code wins, even if it leads nowhere now.
std::optional<FoundRow> resolve(Space& space, std::string_view typed, NullableDatum scope,
                                bool wants_link);
std::optional<FoundRow> resolve(Space& space, std::string_view typed, const Row& in_scope,
                                bool wants_link);

}  // namespace shortcode
