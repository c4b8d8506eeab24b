// The built-in table as a member of the extension.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// Takes the table, which the caller has locked, and its sequence out of the extension, and gives
// the table that name. No row is touched.
void release_built_in_table(const RangeVar* target, Oid sequence);

// Refuses a statement that would drop the extension, and with it the rows of the built-in table.
void require_no_links_are_lost(const DropStmt& drop);

}  // namespace shortcode
