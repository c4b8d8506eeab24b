// Looking for codes in a space's table. "Free" is never more than a hope: the insert decides.
// On local tables a probe sees every row, uncommitted ones and those that row security hides too.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// Marks as clashed each item whose candidate is already in the table or its history. An uncommitted
// row does not count against an alias or a derived code. Gives an open transaction that holds one
// of the candidates, if any.
TransactionId mark_taken(Reader& reader, Items items, bool are_sorted = false);

bool is_taken(Reader& reader, const Key& key);

// For local tables. These two see all that is committed, and this transaction's own work.
bool is_in_table(const Reader& reader, const Key& key);
bool is_in_history(const Reader& reader, const Key& key);

}  // namespace shortcode
