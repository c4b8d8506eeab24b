// The import's rule: it never makes a printed link lead somewhere else.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

// Call this after the links have been stored. It resolves the code of each refused link, as a
// visitor would. If the code leads to another URL, the refusal says so. If this file has just
// stored that other link, it is refused too, and the result is false: the caller must then undo the
// rows and store them again.
bool refuse_shadowing_links(Space& space, const FileLinks& links);

}  // namespace shortcode
