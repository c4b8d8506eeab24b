// Reading a table through a B-tree, with no query: no rights, row security or user code apply.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// The table is open and locked. After an error the resource owner cleans up in place of end().
class IndexScan {
 public:
  IndexScan(Relation table, Oid index, Snapshot snapshot, int key_count)
      : index_(index_open(index, AccessShareLock)),
        scan_(begin_index_scan(table, index_, snapshot, key_count)),
        slot_(table_slot_create(table, nullptr)) {}

  void seek(std::span<ScanKeyData> keys) {
    index_rescan(scan_, keys.data(), static_cast<int>(keys.size()), nullptr, 0);
  }

  bool next() {
    CHECK_FOR_INTERRUPTS();
    return index_getnext_slot(scan_, ForwardScanDirection, slot_);
  }

  // Valid until the next step.
  [[nodiscard]] NullableDatum column(AttrNumber number) const {
    NullableDatum datum{};
    datum.value = slot_getattr(slot_, number, &datum.isnull);
    return datum;
  }

  [[nodiscard]] ItemPointerData row_id() const { return slot_->tts_tid; }

  void end() {
    ExecDropSingleTupleTableSlot(slot_);
    index_endscan(scan_);
    index_close(index_, AccessShareLock);
  }

 private:
  Relation index_;
  IndexScanDesc scan_;
  TupleTableSlot* slot_;
};

}  // namespace shortcode
