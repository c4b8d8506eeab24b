// Finding, locking and updating the rows that have no code, with the caller's rights.
//
// A row is known by its TID, so the table needs no primary key. TIDs repeat across partitions, but
// these tables are partitioned by scope alone, so there a row is known by its scope and its TID.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

// A query for all the rows that have no code. It locks none of them.
const char* query_for_uncoded_rows(const Table& table);

// One batch of such rows, in the current memory context. Each item has its row's scope and the
// value of its format's {column}.
class UncodedRows {
 public:
  UncodedRows(const Table& table, QueryCache& queries, size_t most)
      : table_(table),
        queries_(queries),
        items_(allocate<Item>(most)),
        tids_(allocate<ItemPointerData>(most)) {}

  // Takes the next rows of that query.
  void fetch(Cursor& cursor);

  // Locks and takes those of the listed rows that are still as they were, and that nobody else has
  // locked.
  void lock_listed(const UncodedRows& listed);

  // Searches the table for rows to lock and take. One that is locked already is passed over, or
  // else is an error (55P03).
  void lock_any(bool passes_over_locked);

  // Stores the codes of these items, whose rows are locked.
  void set_codes(Items items);

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::span<Item> items() const { return items_.first(size_); }

 private:
  void add(std::span<const NullableDatum> row);

  // Visits groups of items in which TIDs are distinct, with a condition that keeps a statement to
  // each. The visitor fills in the last two parameters: the TIDs are the first of those.
  using Visit = FunctionRef<void(Items, const char* condition, std::span<Parameter>)>;
  void for_each_partition_of(Items items, Visit visit) const;

  const Table& table_;
  QueryCache& queries_;
  std::span<Item> items_;
  std::span<ItemPointerData> tids_;  // one for each item
  size_t size_ = 0;
  RowKeeper rows_;
};

}  // namespace shortcode
