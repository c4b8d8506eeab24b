// The objects that the install script makes.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

Oid own_relation(const char* name);
// The table shortcode.links, or InvalidOid once move_links has moved it.
Oid built_in_table();

Oid own_function(const char* name, Oid argument_type = InvalidOid);
bool is_own_function(Oid function, std::string_view name);
Oid shortcode_type();

// The database's owner may alter the extension's tables. We read and write them without a query, so
// that the owner's triggers, rules and policies never run as another role. These functions refuse a
// table whose shape would make such direct access unsafe.
Relation open_own_table(const char* name, LOCKMODE mode);
void require_own_column(Relation table, int position, Oid type);
// Only the index on `partial` may have a condition, which its writer must apply.
Oid own_index(Relation table, std::span<const AttrNumber> columns,
              std::span<const AttrNumber> partial = {});

// While pg_repack copies a table, its trigger must learn of each change, or the copy would lack it.
bool is_repack_trigger(const Trigger& trigger);
void tell_repack_of_insert(Relation table, HeapTuple row);
void tell_repack_of_delete(Relation table, ItemPointerData row);

[[noreturn]] void report_damaged(Relation table);

}  // namespace shortcode
