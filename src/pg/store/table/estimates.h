// How many codes a table holds, by PostgreSQL's statistics. No row is read.
#pragma once

#include "pg/store/table/table.h"

namespace shortcode {

double estimate_rows(Oid relation);

// The rows that hold a code, in all the partitions.
double estimate_codes(const Table& table);

// The share of the rows that have the column's commonest value. 0 if the table has no statistics.
double estimate_largest_share(const Table& table, const Column& column);

}  // namespace shortcode
