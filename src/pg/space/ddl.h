// Making and moving a space's table and sequence.
#pragma once

#include "pg/settings/settings.h"
#include "pg/store/table/column.h"

namespace shortcode {

// An ordinary links table.
Oid make_table(const Settings& settings, const RangeVar* place);

// An ordinary sequence that the column owns, so that it follows renames, dumps and drops.
Oid make_sequence(const Settings& settings, CodeColumn column);

// Makes the column own the sequence, in its table's schema.
void attach_sequence(Oid sequence, CodeColumn column);

// Takes the built-in table, which the caller has locked, and its sequence out of the extension, and
// gives the table that name. No row is touched.
void release_built_in_table(const RangeVar* target, Oid sequence);

}  // namespace shortcode
