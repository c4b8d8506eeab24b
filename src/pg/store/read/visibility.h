// Which rows a lookup by code sees. Like any STABLE function, it uses its statement's snapshot. It
// also finds rows that this statement has just issued, and rows of a table that was rewritten after
// the snapshot was taken.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// Lets the rest of this statement find the rows that the extension has just stored or reused.
void make_inserts_visible_to_statement();

// For a lookup that found no row. If the statement's snapshot may lack such rows, it calls `look`
// with a newer one as the active snapshot.
void look_again_if_snapshot_lags(const Table& table, Oid history_table, const Key& key,
                                 FunctionRef<void()> look);

}  // namespace shortcode
