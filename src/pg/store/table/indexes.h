// The unique indexes that decide on codes and on reuse, and advice for a table that lacks one.
#pragma once

#include "pg/store/table/table.h"
#include "pg/support/index_scan.h"

namespace shortcode {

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

// For CREATE UNIQUE INDEX: the operand, within the scope if there is one.
const char* write_index_key(const Table& table, const char* operand);

// `part` is the table, or the partition that lacks the index on the codes.
void require_code_index(Relation part, const Table& table);
[[noreturn]] void report_missing_index(Relation part, const Table& table);

}  // namespace shortcode
