// Which rows a lookup by code sees: those of its statement's snapshot, as with any STABLE function,
// and two kinds that the snapshot lacks through no fault of the caller.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// Lets the rest of this statement find the rows that the extension has just stored or reused.
void reveal_issued_rows();

std::optional<FoundRow> find_by_code(Reader& reader, const Key& key, bool wants_link);

}  // namespace shortcode
