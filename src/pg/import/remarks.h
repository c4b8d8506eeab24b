// The message for a row that an import did not refuse, but that the user should look at.
#pragma once

#include "pg/import/links.h"
#include "pg/space/space.h"

namespace shortcode {

// nullptr if there is nothing to say.
const char* remark_on(Space& space, const Item& item, const Source& source);

}  // namespace shortcode
