// Reading a table through a B-tree, with no query: no rights, row security or user code apply.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

template <typename Visit>
void for_each_index(Relation table, Visit visit) {
  List* indexes = RelationGetIndexList(table);
  for (int i = 0; i < list_length(indexes); ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    visit(index);
    // The table's lock already protects the index. If the index's lock outlasted it, we could
    // deadlock with VACUUM FULL.
    index_close(index, AccessShareLock);
  }
  list_free(indexes);
}

inline std::span<const AttrNumber> key_columns_of(Relation index) {
  return {&index->rd_index->indkey.values[0], static_cast<size_t>(index->rd_index->indnkeyatts)};
}

inline bool is_partial(Relation index) {
  return !heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
}

// Returns the open transaction, if any, that is inserting or deleting the row that a dirty snapshot
// last saw.
inline TransactionId open_writer_of(const SnapshotData& dirty) {
  return TransactionIdIsValid(dirty.xmin) ? dirty.xmin : dirty.xmax;
}

// A standby has no files for an unlogged table. The planner refuses a query in these same words.
inline Relation require_storage(Relation table) {
  if (RelationIsPermanent(table) || !RecoveryInProgress()) return table;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("cannot access temporary or unlogged relations during recovery"));
}

// The table must be open and locked. After an error, the resource owner cleans up instead of end().
class IndexScan {
 public:
  IndexScan(Relation table, Oid index, Snapshot snapshot, size_t key_count)
      : index_(index_open(index, AccessShareLock)),
        scan_(begin_index_scan(require_storage(table), index_, snapshot,
                               static_cast<int>(key_count))),
        slot_(table_slot_create(table, nullptr)) {}

  void seek(std::span<ScanKeyData> keys) {
    index_rescan(scan_, keys.data(), static_cast<int>(keys.size()), nullptr, 0);
  }

  bool next() {
    CHECK_FOR_INTERRUPTS();
    return index_getnext_slot(scan_, ForwardScanDirection, slot_);
  }

  enum class Entry { none, dead, live };

  // Like next, but it also stops at an entry whose row the snapshot does not show.
  Entry next_entry() {
    CHECK_FOR_INTERRUPTS();
    if (index_getnext_tid(scan_, ForwardScanDirection) == nullptr) return Entry::none;
    return index_fetch_heap(scan_, slot_) ? Entry::live : Entry::dead;
  }

  // Returns the first column of the next index entry. It does not read the table, so the row may be
  // gone.
  std::optional<Datum> next_key() {
    CHECK_FOR_INTERRUPTS();
    if (index_getnext_tid(scan_, ForwardScanDirection) == nullptr) return std::nullopt;
    bool is_null = false;
    const Datum key = index_getattr(scan_->xs_itup, 1, scan_->xs_itupdesc, &is_null);
    return is_null ? std::nullopt : std::optional(key);
  }

  // Makes next_key start at `first`. Returns false if the index is not in ascending order.
  bool seek_keys_from(Datum first) {
    const Oid type = index_->rd_opcintype[0];
    const Oid at_least =
        get_opfamily_member(index_->rd_opfamily[0], type, type, BTGreaterEqualStrategyNumber);
    ScanKeyData key;
    ScanKeyInit(&key, 1, BTGreaterEqualStrategyNumber, get_opcode(at_least), first);
    scan_->xs_want_itup = true;
    seek({&key, 1});
    return index_->rd_indoption[0] == 0;
  }

  // The value is valid until the scan moves on.
  [[nodiscard]] NullableDatum column(AttrNumber number) const {
    NullableDatum datum{};
    datum.value = slot_getattr(slot_, number, &datum.isnull);
    return datum;
  }

  // The transaction that inserted the row, or FrozenTransactionId once nobody needs to know.
  [[nodiscard]] TransactionId writer() const {
    return HeapTupleHeaderGetXmin(ExecFetchSlotHeapTuple(slot_, false, nullptr)->t_data);
  }

  [[nodiscard]] bool is_updated_row() const {
    return (ExecFetchSlotHeapTuple(slot_, false, nullptr)->t_data->t_infomask & HEAP_UPDATED) != 0;
  }

  [[nodiscard]] ItemPointerData row_id() const { return slot_->tts_tid; }

  // Set `keeps_lock` if the table stays locked until commit. Keeping the index's lock too is
  // cheaper than releasing it.
  void end(bool keeps_lock = false) {
    ExecDropSingleTupleTableSlot(slot_);
    index_endscan(scan_);
    index_close(index_, keeps_lock ? NoLock : AccessShareLock);
  }

 private:
  Relation index_;
  IndexScanDesc scan_;
  TupleTableSlot* slot_;
};

}  // namespace shortcode
