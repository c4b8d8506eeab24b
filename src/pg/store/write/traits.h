// What the triggers, rules, indexes and defaults of a table and its partitions mean for an insert.
#pragma once

#include "pg/store/table/table.h"

namespace shortcode {

struct WriteTraits {
  // The executor's steps alone would not do all that an INSERT does.
  bool needs_statement = false;

  // A rule or a BEFORE trigger may change a code. Only a statement of one row then shows which row
  // got which code.
  bool may_change_codes = false;

  // A volatile default or check may read the table, and must see the rows before its own.
  bool runs_volatile_code = false;

  // Whether the fast path can skip a row with no side effect to undo, and with no risk that the
  // clash violates another constraint first.
  bool skips_freely = false;

  bool takes_on_conflict = false;
  bool has_guard = false;
  // A trigger refuses a former code, once its row is in the index. Two spaces can share a column.
  bool has_own_history = false;
  bool has_others_history = false;
  bool has_deferrable_trigger = false;
  bool has_deferrable_index = false;
  bool has_deferrable_code_index = false;
  // Whether a unique index is invalid or still being built. ON CONFLICT (columns) would ignore it.
  bool has_unfinished_index = false;
};

WriteTraits write_traits_of(const Table& table);

}  // namespace shortcode
