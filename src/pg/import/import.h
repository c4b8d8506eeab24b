// Storing the links of a file.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

// Leaves every item done. For a dry run, the caller must be inside `rehearse`.
void import_links(Space& space, const FileLinks& links, bool is_dry_run);

// Runs `work` and then undoes it, leaving no trace in any space's table, settings or counter.
void rehearse(FunctionRef<void()> work);

}  // namespace shortcode
