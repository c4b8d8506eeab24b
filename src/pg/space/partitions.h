// Codes are unique across partitions only if each code has one partition, which keeps it unique.
#pragma once

#include "pg/space/table.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// For a plain table too, which is its own only partition.
void require_unique_codes(const Table& table);

// Visits, open and locked, each partition that might hold the code.
void for_each_home(Oid table, Datum code, FunctionRef<void(Relation)> visit);

}  // namespace shortcode
