// Storing the links of a file.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

// Leaves every item done. A dry run leaves the table and the space as they were.
void import_links(Space& space, const FileLinks& links, bool is_dry_run);

}  // namespace shortcode
