// The objects that the install script makes.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

Oid own_relation(const char* name);
Oid own_function(const char* name, Oid argument_type = InvalidOid);
Oid find_own_function(const char* name, Oid argument_type = InvalidOid);  // which may be absent
Oid shortcode_type();

// A REVOKE on the function that a view had in 1.0.0 closes the view, also after a restore, which
// knows nothing of the functions that were added since.
void require_right_to_view(const char* function);

// The database's owner may alter the extension's tables. They are read and written with no query,
// so that no trigger, rule or policy of that role ever runs as someone else, and these refuse
// a table whose shape would make that unsafe.
Relation open_own_table(const char* name, LOCKMODE mode);
void require_own_column(Relation table, int position, Oid type);
Oid own_index(Relation table, std::span<const AttrNumber> columns);

[[noreturn]] void report_damaged(Relation table);

}  // namespace shortcode
