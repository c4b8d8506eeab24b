// The executor's steps whose signatures differ between PostgreSQL's versions.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// What a statement on one table would ask of it, as the range table that the executor checks.
class TableAccess {
 public:
  // `right` is ACL_SELECT or ACL_INSERT.
  TableAccess(Oid table, AclMode right, std::span<const AttrNumber> columns);

  // Raises 42501 as that statement would, and calls ExecutorCheckPerms_hook.
  void check() const;

  // An executor with this range table, and the table open as its result relation.
  [[nodiscard]] EState* start_insert() const;

 private:
  List* range_table_;
  [[maybe_unused]] List* permissions_ = NIL;  // before PostgreSQL 16, part of the range table
};

// Gives the indexes to recheck. In `arbiters`, a possible duplicate is neither waited for nor an
// error: it sets `has_conflict`.
List* insert_index_entries(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                           List* arbiters, bool& has_conflict);

// Unlike ExecCloseIndices it keeps their locks, as the table does, since releasing them costs more.
void close_indexes(ResultRelInfo* target);

// Whether those indexes hold the row's key, once any transaction that is writing it has ended.
bool wait_for_duplicate(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                        List* arbiters);

}  // namespace shortcode
