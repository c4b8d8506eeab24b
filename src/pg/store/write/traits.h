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

  // On the fast path, a row that is skipped leaves nothing to undo, and a clash breaks no other
  // constraint.
  bool skips_freely = false;

  bool takes_on_conflict = false;
  bool has_guard = false;
  bool has_history = false;  // a trigger refuses a former code, once its row is in the index
  bool has_deferrable_trigger = false;
  bool has_deferrable_index = false;
  bool has_deferrable_code_index = false;
  bool has_unfinished_index = false;  // ON CONFLICT (columns) would not take it as an arbiter
};

WriteTraits write_traits_of(const Table& table);

}  // namespace shortcode
