// Finding, locking and updating the rows that have no code, with the caller's rights.
//
// A row is known by its TID, so the table needs no primary key. TIDs repeat across partitions, but
// these tables are partitioned by scope alone, so there a row is known by its scope and its TID.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

// A query for all the rows that have no code. It locks none of them.
const char* query_for_uncoded_rows(const Table& table);

// Whether the table has never held a row since it was made or emptied. Any role can learn that from
// its size.
bool has_no_pages(const Table& table, QueryCache& queries);

bool sees_coded_row(const Table& table, QueryCache& queries);

// One batch of such rows, in the current memory context. Each item has its row's scope and the
// value of its format's {column}.
class UncodedRows {
 public:
  UncodedRows(const Table& table, QueryCache& queries, size_t most)
      : table_(table),
        queries_(queries),
        items_(allocate<Item>(most)),
        tids_(allocate<ItemPointerData>(most)) {}

  // Adds the next rows from a cursor on query_for_uncoded_rows.
  void fetch(Cursor& cursor);

  // Locks and adds the listed rows that still have no code at the same TID. It skips rows that
  // others have locked.
  void lock_listed(const UncodedRows& listed);

  // Searches the table for rows to lock and add. A row that is already locked is skipped if
  // `passes_over_locked` is set, and otherwise raises lock_not_available (55P03).
  void lock_any(bool passes_over_locked);

  // Stores the codes of these items, whose rows are locked, and makes the items `assigned`. An item
  // becomes `refused` instead if a trigger has updated or deleted its row since it was locked.
  void set_codes(Items items);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t filled() const { return filled_; }
  [[nodiscard]] std::span<Item> items() const { return items_.first(size_); }

 private:
  void add(std::span<const NullableDatum> row);

  // Visits groups of items within which TIDs are unique, each with the SQL condition that selects
  // its partition. The last two parameters are the array of TIDs, and a spare one for the visitor
  // to fill in.
  using Visit = FunctionRef<void(Items, const char* condition, std::span<Parameter>)>;
  void for_each_partition_of(Items items, Visit visit) const;

  // Gives the items of such a group the state that set_codes promises, and counts the assigned.
  size_t assign_rows_in_place(Items group, const char* condition, std::span<Parameter> parameters);

  const Table& table_;
  QueryCache& queries_;
  std::span<Item> items_;
  std::span<ItemPointerData> tids_;  // one for each item
  size_t size_ = 0;
  size_t filled_ = 0;
  RowKeeper rows_;
};

}  // namespace shortcode
