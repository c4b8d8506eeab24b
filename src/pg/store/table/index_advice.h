// Telling the user which unique index a table needs.
#pragma once

#include "pg/store/table/table.h"

namespace shortcode {

// For CREATE UNIQUE INDEX: the operand, within the scope if there is one.
const char* write_index_key(const Table& table, const char* operand);

// `part` is the table, or the partition that lacks the index on the codes.
[[noreturn]] void report_missing_index(Relation part, const Table& table);

}  // namespace shortcode
