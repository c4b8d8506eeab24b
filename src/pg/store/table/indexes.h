// The unique indexes that decide on codes and on reuse.
#pragma once

#include "pg/store/table/table.h"
#include "pg/support/index_scan.h"

namespace shortcode {

// The column that an expression of an index consists of, or InvalidAttrNumber.
AttrNumber column_in(void* expression);

// `relation` is the table or one of its partitions. With no fit index, the key has no parts.
UniqueKey find_code_key(Relation relation, const Table& table);
UniqueKey find_reuse_key(Relation relation, const Table& table);

// Finds a partial index that holds the code of every live row. `relation` is the table itself.
UniqueKey find_partial_code_key(Relation relation, const Table& table);

// Finds a unique index on the codes, whichever rows it holds.
UniqueKey find_any_code_key(Relation relation, const Table& table);

// Returns the key to assume when there is no index to inspect: the scope, and then the code or the
// URL's digest.
UniqueKey usual_key(const Table& table, KeyPart::Role role);

// Finds a unique index on the code and one more column, and returns that other column.
Column find_likely_scope(Relation relation, const Table& table);

// The name of a unique constraint WITHOUT OVERLAPS that holds the code, or nullptr.
const char* find_temporal_index_on_codes(Relation relation, const Table& table);

// Finds a partial index that would do for the codes, if live_when implied its condition.
struct PartialIndex {
  const char* name = nullptr;
  List* condition = NIL;
};
PartialIndex find_partial_index_on_codes(Relation relation, const Table& table);

enum class IndexRole {
  code,     // it holds the code, so it may be the first to object to one that is taken
  reuse,    // it keeps one reusable row for each URL
  other,    // the user's own
  unnamed,  // another server sent the error with no name, or the index has been dropped
};

// Judges by the index's definition, so that an index which is being built or replaced counts too.
IndexRole role_of(Relation index, const Table& table);

// The role of the index that a unique violation names.
IndexRole violated_index(const Table& table, const ErrorData& error);

}  // namespace shortcode
