// The two places in which former codes are kept. Each result lives in the current memory context.
#pragma once

#include "pg/store/read/former_codes.h"
#include "pg/store/table/history.h"

namespace shortcode {

// In a history_table, which must be readable.
FormerCodes& former_codes_in_own_table(const Table& table, const History& history,
                                       QueryCache& queries);

// In shortcode._history, which knows a scope by its text. So that needs a scope for which equal
// values have equal text.
FormerCodes& former_codes_in_shared_table(const Table& table);
bool has_plain_scope(const Table& table);

// A scope as shortcode._history stores it.
std::string_view stored_scope_of(const Table& table, const Row& row);

}  // namespace shortcode
