// The guard and next_code choose a code for a row that someone else then inserts. Until that row is
// in the index, a lock on the code, its hold, keeps other connections from choosing the same one.
#pragma once

#include "pg/store/table/key.h"
#include "pg/support/lock.h"

namespace shortcode {

Lock hold_on(const Table& table, const Item& item);

// Returns false if another transaction has the hold. A transaction keeps only its latest hold for
// each column, because the previous row is in the index by then, and the lock table is small.
bool try_to_hold(const Table& table, const Item& item);

}  // namespace shortcode
