// Which table a space is meant to be on. A space follows its table through renames. But an online
// schema change renames a table to make way for a copy, and only the owner knows which of the two
// is then meant. So a space remembers the names that its table has had, in `table_names`.
#pragma once

#include "pg/space/stored.h"

namespace shortcode {

// Whether another table has taken one of those names.
bool is_displaced(const StoredSpace& stored);
void require_not_displaced(const StoredSpace& stored);

// The hashes, in the syscache RELNAMENSP, of the names that another table could take.
List* hashes_of_former_names(const StoredSpace& stored);

// Adds the table's present name to those that the space remembers.
void remember_table_name(Settings& settings, Oid table);

}  // namespace shortcode
