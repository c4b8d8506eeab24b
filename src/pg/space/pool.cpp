#include "pg/space/pool.h"

#include "pg/support/index_scan.h"
#include "pg/support/lock.h"
#include "pg/support/memory.h"
#include "pg/support/own_objects.h"
#include "pg/support/random.h"
#include "pg/support/text.h"

extern "C" {
#include <catalog/indexing.h>
}

namespace shortcode {
namespace {

constexpr std::array<Oid, 4> kTypes = {TEXTOID, TEXTOID, BOOLOID, INT4OID};
constexpr AttrNumber kCodeColumn = 2;
constexpr std::array<AttrNumber, 2> kByCode = {1, kCodeColumn};
constexpr std::array<AttrNumber, 3> kBySlot = {1, 3, 4};

bool scan_index(Relation table, Oid index, Snapshot snapshot, std::span<ScanKeyData> keys,
                FunctionRef<bool(const IndexScan&)> visit) {
  IndexScan scan(table, index, snapshot, static_cast<int>(keys.size()));
  scan.seek(keys);
  bool stopped = false;
  while (!stopped && scan.next()) stopped = visit(scan);
  scan.end();
  return stopped;
}

}  // namespace

// RowExclusiveLock is also the strongest that a standby grants.
Pool::Pool(std::string_view space)
    : space_(text_of(space)),
      table_(open_own_table("_pool", kTypes, RowExclusiveLock)),
      by_code_(own_index(table_, kByCode)),
      by_slot_(own_index(table_, kBySlot)) {}

void Pool::close() {
  table_close(table_, NoLock);
  pfree(DatumGetPointer(space_));
}

bool Pool::scan_code(std::string_view code, Snapshot snapshot, Visit visit) {
  const CodeDatum datum(code);
  std::array<ScanKeyData, 2> keys;
  ScanKeyInit(keys.data(), 1, BTEqualStrategyNumber, F_TEXTEQ, space_);
  ScanKeyInit(&keys[1], 2, BTEqualStrategyNumber, F_TEXTEQ, datum.get());
  return scan_index(table_, by_code_, snapshot, keys, visit);
}

bool Pool::scan_state(State state, int32_t first_slot, Visit visit) {
  std::array<ScanKeyData, 3> keys;
  ScanKeyInit(keys.data(), 1, BTEqualStrategyNumber, F_TEXTEQ, space_);
  ScanKeyInit(&keys[1], 2, BTEqualStrategyNumber, F_BOOLEQ, BoolGetDatum(state == State::leased));
  ScanKeyInit(&keys[2], 3, BTGreaterEqualStrategyNumber, F_INT4GE, Int32GetDatum(first_slot));
  return scan_index(table_, by_slot_, SnapshotSelf, keys, visit);
}

bool Pool::try_delete(ItemPointerData row) {
  TM_FailureData failure;
  return table_tuple_delete(table_, &row, GetCurrentCommandId(true), SnapshotSelf, InvalidSnapshot,
                            false, &failure, false) == TM_Ok;
}

std::string_view Pool::code_of(const IndexScan& scan) {
  const NullableDatum code = scan.column(kCodeColumn);
  if (code.isnull || find_code_fault(view_of(code.value))) report_damaged(table_);
  return view_of(code.value);
}

// Takers start at random slots, so they seldom meet and never wade through each other's dead rows.
void Pool::take(FunctionRef<bool(std::string_view)> wants_more) {
  CommandCounterIncrement();
  const auto try_take = [&](const IndexScan& scan) {
    return try_delete(scan.row_id()) && !wants_more(code_of(scan));
  };
  if (!scan_state(State::free, random_int32(), try_take))
    scan_state(State::free, INT32_MIN, try_take);
}

bool Pool::holds(std::string_view code) {
  SnapshotData dirty;
  InitDirtySnapshot(dirty);
  return scan_code(code, &dirty, [](const IndexScan&) { return true; });
}

std::optional<ItemPointerData> Pool::enter(std::string_view code, State state) {
  // Held from the look to the insert, so that the unique index never has anyone to wait for.
  const Lock lock(Lock::Purpose::pool_entry, RelationGetRelid(table_));
  lock.acquire();
  std::optional<ItemPointerData> entered;
  if (!holds(code)) {
    const CodeDatum datum(code);
    std::array<Datum, kTypes.size()> values = {
        space_, datum.get(), BoolGetDatum(state == State::leased), Int32GetDatum(random_int32())};
    std::array<bool, kTypes.size()> nulls{};
    HeapTuple row = heap_form_tuple(table_->rd_att, values.data(), nulls.data());
    CatalogTupleInsert(table_, row);
    entered = row->t_self;
    heap_freetuple(row);
  }
  lock.release();
  return entered;
}

void Pool::withdraw(std::span<ItemPointerData> rows) {
  CommandCounterIncrement();
  for (const ItemPointerData& row : rows) {
    CHECK_FOR_INTERRUPTS();
    try_delete(row);
  }
}

void Pool::remove(std::string_view code) {
  CommandCounterIncrement();
  scan_code(code, SnapshotSelf, [&](const IndexScan& scan) { return try_delete(scan.row_id()); });
}

void Pool::clear(State state) {
  CommandCounterIncrement();
  scan_state(state, INT32_MIN, [&](const IndexScan& scan) {
    try_delete(scan.row_id());
    return false;
  });
}

int64_t Pool::count(State state) {
  int64_t count = 0;
  scan_state(state, INT32_MIN, [&](const IndexScan&) {
    ++count;
    return false;
  });
  return count;
}

bool Pool::is_unused() {
  const auto stop = [](const IndexScan&) { return true; };
  return !scan_state(State::leased, INT32_MIN, stop) && !scan_state(State::free, INT32_MIN, stop);
}

void Pool::for_each_code(FunctionRef<void(std::string_view)> visit) {
  for (const State state : {State::free, State::leased}) {
    scan_state(state, INT32_MIN, [&](const IndexScan& scan) {
      visit(code_of(scan));
      return false;
    });
  }
}

}  // namespace shortcode
