// What an import tells the user about a file, and about rows, that it does not refuse.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

void announce(const Plan& plan, const Table& table, bool is_dry_run);

// The row's message, or nullptr if there is nothing to say.
const char* remark_on(Space& space, const Item& item, const Source& source);

}  // namespace shortcode
