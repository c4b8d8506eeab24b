// Looking for codes in a space's table. A code that a probe finds free may still be taken: only the
// insert decides. On a local table, a probe also sees uncommitted rows and those that row security
// hides.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// Marks as clashed each item whose candidate is already in the table or its history. An uncommitted
// row does not count against an alias or a derived code. Returns an open transaction that holds one
// of the candidates, if there is one.
TransactionId mark_taken(Reader& reader, Items items, bool are_sorted = false);

bool is_taken(Reader& reader, const Key& key);

// These work on local tables only. They see all committed rows, and this transaction's own.
bool is_in_table(const Reader& reader, const Key& key);
bool is_in_table_as_inserted(const Reader& reader, const Key& key);  // and not updated since
bool is_in_history(const Reader& reader, const Key& key);

// Visits every code in the table and its history, for the table's owner.
void survey_codes(const Reader& reader, FunctionRef<void(std::string_view)> visit);

// Also counts rows that row security hides, except on shards.
bool has_any_rows(Reader& reader);

// The estimates come from PostgreSQL's statistics, and read no row.
double estimate_rows(Oid relation);

// The rows that hold a code, in all the partitions.
double estimate_codes(const Table& table);

// The share of the rows that have the column's commonest value. 0 if the table has no statistics.
double estimate_largest_share(const Table& table, const Column& column);

}  // namespace shortcode
