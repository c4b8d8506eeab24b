// Most tables are read and written with the executor's own steps, but with no statement. Nobody
// must be able to tell this fast path from the statement, except by its speed.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <utils/guc.h>
}

namespace shortcode {

inline bool fast_path_parameter = true;

inline void define_fast_path_parameter() {
  DefineCustomBoolVariable(
      "shortcode.fast_path", "Lets shortcode read and write plain tables without a statement.",
      nullptr, &fast_path_parameter, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  MarkGUCPrefixReserved("shortcode");
}

// An extension that hooks the permission check, as pgaudit does, expects a running statement.
inline bool fast_path_is_allowed() {
  return fast_path_parameter && ExecutorCheckPerms_hook == nullptr;
}

}  // namespace shortcode
