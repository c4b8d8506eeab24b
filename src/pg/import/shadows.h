// The import's rule: it never makes a printed link lead somewhere else.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

// Once the links have been stored, resolves the code of each that was refused, as its visitors
// would. If that leads to another URL the refusal says so, and if it is one that this file has just
// stored, that link is refused too. Gives false then: the rows must be undone, and stored again
// without it.
bool refuse_shadowing_links(Space& space, const FileLinks& links);

}  // namespace shortcode
