// What an import says about the file as a whole.
#pragma once

#include "pg/import/plan.h"

namespace shortcode {

// Names the columns that are ignored. A dry run also says which column it took for what.
void announce(const Plan& plan, const Table& table, bool is_dry_run);

}  // namespace shortcode
