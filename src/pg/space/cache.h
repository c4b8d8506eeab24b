// The spaces that this backend has used, kept until their settings or tables change.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

enum class Access { read, write, update };  // a write inserts rows

// Locks the table and checks the caller's rights on it. The space lasts as long as the current
// memory context, even if it goes stale.
Space& open_space(std::string_view name, Access access);

// The same, with another check in place of the caller's rights.
Space& open_space_if(std::string_view name, Access access, FunctionRef<void(const Space&)> check);

// The space, if this backend has it at hand. It is not locked, and lasts only until the next call.
const Space* find_cached(std::string_view name);

}  // namespace shortcode
