// Which rows a lookup by code sees. Like any STABLE function, it uses its statement's snapshot. It
// also finds rows that this statement has just issued, and rows of a table that was rewritten after
// the snapshot was taken.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// Lets the rest of this statement find the rows that the extension has just stored or reused.
void reveal_issued_rows();

std::optional<FoundRow> find_by_code(Reader& reader, const Key& key, bool wants_link);

}  // namespace shortcode
