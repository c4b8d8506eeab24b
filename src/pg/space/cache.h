// The spaces that this backend has used, kept until their settings or tables change.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

enum class Access { read, write };

// Locks the table and checks the caller's rights on it. The space lasts through the transaction.
Space& open_space(std::string_view name, Access access);

struct StoredSpace {
  Settings settings;
  CodeColumn code_column;
};

// Not through the cache. Refuses an unknown name, and a space whose table is gone.
StoredSpace find_space(std::string_view name);

// The same, with the table checked and then locked.
StoredSpace lock_space(std::string_view name, LOCKMODE mode, FunctionRef<void(Oid table)> check);

// Whether the caller has the right on the table, or at least on its code column.
bool caller_may(CodeColumn column, AclMode right);

}  // namespace shortcode
