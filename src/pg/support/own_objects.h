// The objects that the install script makes.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

Oid own_relation(const char* name);
Oid own_function(const char* name, Oid argument_type = InvalidOid);
Oid find_own_function(const char* name, Oid argument_type = InvalidOid);  // InvalidOid if absent
Oid shortcode_type();

// Checks the right to execute the function that was behind a view in 1.0.0. Users close the view
// with a REVOKE on that function, and a restored dump has no such REVOKE for the functions added
// since.
void require_right_to_view(const char* function);

// The database's owner may alter the extension's tables. We read and write them without a query, so
// that the owner's triggers, rules and policies never run as another role. These functions refuse a
// table whose shape would make such direct access unsafe.
Relation open_own_table(const char* name, LOCKMODE mode);
void require_own_column(Relation table, int position, Oid type);
Oid own_index(Relation table, std::span<const AttrNumber> columns);

[[noreturn]] void report_damaged(Relation table);

}  // namespace shortcode
