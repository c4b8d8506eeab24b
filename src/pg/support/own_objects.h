// The objects that the install script makes.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

Oid own_relation(const char* name);
Oid own_function(const char* name, Oid argument_type = InvalidOid);
bool is_own_function(Oid function, std::string_view name);
Oid shortcode_type();

// The database's owner may alter the extension's tables. We read and write them without a query, so
// that the owner's triggers, rules and policies never run as another role. These functions refuse a
// table whose shape would make such direct access unsafe.
Relation open_own_table(const char* name, LOCKMODE mode);
void require_own_column(Relation table, int position, Oid type);
Oid own_index(Relation table, std::span<const AttrNumber> columns);

[[noreturn]] void report_damaged(Relation table);

}  // namespace shortcode
