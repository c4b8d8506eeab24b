// Giving a code to every row that has none.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// `may_commit` says that the call is a procedure's, outside a transaction block.
void backfill(std::string_view space, size_t batch_size, bool may_commit);

}  // namespace shortcode
