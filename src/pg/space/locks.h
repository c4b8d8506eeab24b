// The locks that a change to a space takes.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

void lock_name(std::string_view name);

// Also locks the table in that mode, unless the mode is NoLock.
void lock_name_and_table(std::string_view name, Oid table, LOCKMODE mode);

}  // namespace shortcode
