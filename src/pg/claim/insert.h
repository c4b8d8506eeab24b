// The INSERT statements that claim codes. They run as the caller.
#pragma once

#include "pg/claim/row.h"
#include "pg/strategies/strategy.h"

namespace shortcode {

enum class OnConflict : uint8_t { raise, skip_code, skip_reuse, skip_any };

// The clause that spares a subtransaction here, or `raise` if none is safe.
OnConflict skipping_clause(const Table& table, bool is_reusable);

// Settles the requests whose rows went in, with the codes as stored. The requests must agree on
// is_reusable. ON CONFLICT with several rows needs a table that stores codes unchanged, since the
// skipped rows are told apart by their codes.
void insert_rows(Space& space, const Row& row, Requests requests, OnConflict on_conflict);

enum class Violated { code, reuse, other, unnamed };

// Which of the table's unique indexes a unique violation names.
Violated violated_index(const Table& table, const ErrorData& error);

}  // namespace shortcode
