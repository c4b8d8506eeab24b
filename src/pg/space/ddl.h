// The tables, sequences and triggers that a space needs, made as the caller.
#pragma once

#include "pg/settings/settings.h"
#include "pg/store/table/column.h"

namespace shortcode {

// An ordinary links table, in the current schema.
Oid make_table(const Settings& settings);

// An ordinary sequence that the column owns, so that it follows renames, dumps and drops.
Oid make_sequence(CodeColumn column);

// Makes or drops the guard's trigger, unless it is as wanted already.
void set_guard(const Settings& settings, Oid table, bool is_wanted);

// The lock on the table that set_guard would take, or NoLock.
LOCKMODE lock_to_set_guard(const Settings& settings, Oid table, bool is_wanted);

}  // namespace shortcode
