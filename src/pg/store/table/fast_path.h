// Most tables are read and written with the executor's own steps, but with no statement. Nobody
// must be able to tell this fast path from the statement, except by its speed.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

inline bool fast_path_guc = true;

inline void define_fast_path_parameter() {
  DefineCustomBoolVariable(
      "shortcode.fast_path", "Lets shortcode read and write plain tables without a statement.",
      nullptr, &fast_path_guc, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  MarkGUCPrefixReserved("shortcode");
}

// An extension that hooks the permission check, as pgaudit does, expects a real statement. A caller
// who lacks the rights on the whole table gets a statement too, which checks the rights on each
// column.
inline bool fast_path_is_allowed(Oid table, AclMode rights) {
  return fast_path_guc && ExecutorCheckPerms_hook == nullptr &&
         pg_class_aclmask(table, GetUserId(), rights, ACLMASK_ALL) == rights;
}

}  // namespace shortcode
