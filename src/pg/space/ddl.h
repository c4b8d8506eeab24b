// The tables and sequences that a space needs, made as the caller.
#pragma once

#include "pg/settings/settings.h"
#include "pg/store/column.h"

namespace shortcode {

// An ordinary links table, in the current schema.
Oid make_table(const Settings& settings);

// An ordinary sequence that the column owns, so that it follows renames, dumps and drops.
Oid make_sequence(CodeColumn column);

}  // namespace shortcode
