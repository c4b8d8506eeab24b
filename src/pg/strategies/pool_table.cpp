#include "pg/strategies/pool_table.h"

#include "pg/support/crypto.h"
#include "pg/support/index_scan.h"
#include "pg/support/lock.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr std::array<Oid, 4> kTypes = {TEXTOID, TEXTOID, BOOLOID, INT4OID};
constexpr AttrNumber kCodeColumn = 2;
constexpr std::array<AttrNumber, 2> kByCode = {1, kCodeColumn};
constexpr AttrNumber kLeasedColumn = 3;
constexpr AttrNumber kSlotColumn = 4;
constexpr std::array<AttrNumber, 3> kBySlot = {1, kLeasedColumn, kSlotColumn};

// After this many misses in a row, a taker jumps to a random slot. It jumps at most kMaxJumps
// times.
constexpr int64_t kMissesBeforeJump = 32;
constexpr int kMaxJumps = 8;

bool scan_index(Relation table, Oid index, Snapshot snapshot, std::span<ScanKeyData> keys,
                FunctionRef<bool(const IndexScan&)> visit) {
  IndexScan scan(table, index, snapshot, static_cast<int>(keys.size()));
  scan.seek(keys);
  bool stopped = false;
  while (!stopped && scan.next()) stopped = visit(scan);
  scan.end();
  return stopped;
}

Relation open_pool() {
  // RowExclusiveLock is also the strongest that a standby grants.
  Relation table = open_own_table("_pool", RowExclusiveLock);
  if (table->rd_att->natts != std::ssize(kTypes)) report_damaged(table);
  for (int i = 0; i < std::ssize(kTypes); ++i) require_own_column(table, i, kTypes[i]);
  return table;
}

}  // namespace

Pool::Pool(std::string_view space)
    : space_(text_of(space)),
      table_(open_pool()),
      by_code_(own_index(table_, kByCode)),
      by_slot_(own_index(table_, kBySlot)) {}

void Pool::close() {
  table_close(table_, has_written_ ? NoLock : RowExclusiveLock);
  pfree(DatumGetPointer(space_));
}

bool Pool::scan_code(std::string_view code, Snapshot snapshot, Visit visit) {
  const Datum datum = text_of(code);
  std::array<ScanKeyData, 2> keys;
  ScanKeyInit(keys.data(), 1, BTEqualStrategyNumber, F_TEXTEQ, space_);
  ScanKeyInit(&keys[1], 2, BTEqualStrategyNumber, F_TEXTEQ, datum);
  const bool stopped = scan_index(table_, by_code_, snapshot, keys, visit);
  pfree(DatumGetPointer(datum));
  return stopped;
}

void Pool::fill_keys(std::span<ScanKeyData, 4> keys, State state, int64_t first_slot,
                     int64_t last_slot) const {
  ScanKeyInit(keys.data(), 1, BTEqualStrategyNumber, F_TEXTEQ, space_);
  ScanKeyInit(&keys[1], 2, BTEqualStrategyNumber, F_BOOLEQ, BoolGetDatum(state == State::leased));
  ScanKeyInit(&keys[2], 3, BTGreaterEqualStrategyNumber, F_INT4GE,
              Int32GetDatum(static_cast<int32_t>(first_slot)));
  ScanKeyInit(&keys[3], 3, BTLessEqualStrategyNumber, F_INT4LE,
              Int32GetDatum(static_cast<int32_t>(last_slot)));
}

bool Pool::scan_state(State state, Visit visit) {
  std::array<ScanKeyData, 4> keys;
  fill_keys(keys, state, INT32_MIN, INT32_MAX);
  return scan_index(table_, by_slot_, SnapshotSelf, keys, visit);
}

bool Pool::try_delete(ItemPointerData row) {
  has_written_ = true;
  const bool is_deleted = try_to_delete(table_, row);
  if (is_deleted) tell_repack_of_delete(table_, row);
  return is_deleted;
}

std::string_view Pool::code_of(const IndexScan& scan) {
  const NullableDatum code = scan.column(kCodeColumn);
  if (code.isnull || find_code_fault(view_of(code.value))) report_damaged(table_);
  return view_of(code.value);
}

// PostgreSQL checks every entry in range on an index page before it returns the first. So the slots
// are read in a narrow window, whose width adapts to how far apart they are.
bool Pool::take_from(PoolCursor& cursor, int64_t patience, WantsMore wants_more) {
  std::array<ScanKeyData, 4> keys;
  IndexScan scan(table_, by_slot_, SnapshotSelf, keys.size());
  bool is_satisfied = false;
  int64_t misses = 0;
  while (!is_satisfied && misses < patience && cursor.slot <= INT32_MAX) {
    const int64_t last = std::min<int64_t>(cursor.slot + cursor.window, INT32_MAX);
    fill_keys(keys, State::free, cursor.slot, last);
    scan.seek(keys);
    for (cursor.slot = last + 1; !is_satisfied && misses < patience; ++misses) {
      const IndexScan::Entry entry = scan.next_entry();
      if (entry == IndexScan::Entry::none) break;
      if (entry == IndexScan::Entry::dead || !try_delete(scan.row_id())) continue;
      misses = 0;
      is_satisfied = !wants_more(code_of(scan));
      if (is_satisfied) cursor.slot = int64_t{DatumGetInt32(scan.column(kSlotColumn).value)} + 1;
    }
    cursor.window = is_satisfied ? cursor.window * 3 / 4 + 1 : std::min(cursor.window * 4, kSlots);
  }
  scan.end();
  return is_satisfied;
}

// A taken row stays in the index while any snapshot may see it. A backend therefore continues from
// its own last slot, so that it does not pass the rows that it took. If it meets a run of rows that
// others took, it jumps.
void Pool::take(PoolCursor& cursor, WantsMore wants_more) {
  CommandCounterIncrement();
  for (int jumps = 0; jumps <= kMaxJumps; ++jumps) {
    if (jumps > 0) cursor.slot = random_int32();
    if (take_from(cursor, kMissesBeforeJump, wants_more)) return;
  }
  cursor.slot = INT32_MIN;
  take_from(cursor, INT64_MAX, wants_more);
}

bool Pool::is_leased(std::string_view code) {
  SnapshotData dirty;
  InitDirtySnapshot(dirty);
  return scan_code(code, &dirty, [](const IndexScan& scan) {
    return DatumGetBool(scan.column(kLeasedColumn).value);
  });
}

bool Pool::holds(std::string_view code, TransactionId* holder) {
  SnapshotData dirty;
  InitDirtySnapshot(dirty);
  const bool is_held = scan_code(code, &dirty, [](const IndexScan&) { return true; });
  if (is_held && holder != nullptr && TransactionIdIsValid(open_writer_of(dirty))) {
    *holder = open_writer_of(dirty);
  }
  return is_held;
}

std::optional<ItemPointerData> Pool::enter(std::string_view code, State state) {
  // The lock covers both the check and the insert, so that the unique index never has to wait for
  // anyone.
  const Lock lock(Lock::Purpose::pool_entry, RelationGetRelid(table_));
  lock.acquire();
  std::optional<ItemPointerData> entered;
  if (!holds(code)) {
    std::array<Datum, kTypes.size()> values = {
        space_, text_of(code), BoolGetDatum(state == State::leased), Int32GetDatum(random_int32())};
    std::array<bool, kTypes.size()> nulls{};
    HeapTuple row = heap_form_tuple(table_->rd_att, values.data(), nulls.data());
    has_written_ = true;
    CatalogTupleInsert(table_, row);
    tell_repack_of_insert(table_, row);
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
  scan_state(state, [&](const IndexScan& scan) {
    try_delete(scan.row_id());
    return false;
  });
}

int64_t Pool::count(State state) {
  int64_t count = 0;
  scan_state(state, [&](const IndexScan&) {
    ++count;
    return false;
  });
  return count;
}

bool Pool::is_unused() {
  const auto stop = [](const IndexScan&) { return true; };
  return !scan_state(State::leased, stop) && !scan_state(State::free, stop);
}

void Pool::for_each_code(FunctionRef<void(std::string_view)> visit) {
  for (const State state : {State::free, State::leased}) {
    scan_state(state, [&](const IndexScan& scan) {
      visit(code_of(scan));
      return false;
    });
  }
}

}  // namespace shortcode
