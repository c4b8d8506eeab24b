// A space's codes in shortcode._pool: those made ahead, and those out on lease.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

class IndexScan;

// Each code has a random 32-bit slot.
constexpr int64_t kSlots = int64_t{1} << 32U;

// The slot at which this backend takes its next code from the pool.
struct PoolCursor {
  int64_t slot = kSlots;  // past the last, so that the first take jumps
  int64_t window = kSlots;
  TimestampTz empty_until = 0;
};

// No method waits for another transaction, and all of them see the latest committed rows.
class Pool {
 public:
  enum class State : bool { free, leased };

  explicit Pool(std::string_view space);
  void close();

  [[nodiscard]] Oid table() const { return RelationGetRelid(table_); }

  // Removes free codes that nobody else is taking, for as long as `wants_more` says so.
  using WantsMore = FunctionRef<bool(std::string_view)>;
  void take(PoolCursor& cursor, WantsMore wants_more);

  // Whether the code is in the pool, or an open transaction is adding or removing it. In that case
  // `holder` is set to the transaction.
  bool holds(std::string_view code, TransactionId* holder = nullptr);
  bool is_leased(std::string_view code);

  // Adds the code and returns its row, or returns nothing if the pool holds the code already.
  std::optional<ItemPointerData> enter(std::string_view code, State state);

  // Deletes rows that this transaction entered. Other transactions still find their codes held
  // until it ends.
  void withdraw(std::span<ItemPointerData> rows);

  void remove(std::string_view code);
  void clear(State state);
  int64_t count(State state);
  bool is_unused();

  void for_each_code(FunctionRef<void(std::string_view)> visit);

 private:
  // Both scans stop when `visit` returns true, and return whether they stopped.
  using Visit = FunctionRef<bool(const IndexScan&)>;
  bool scan_code(std::string_view code, Snapshot snapshot, Visit visit);
  bool scan_state(State state, Visit visit);
  void fill_keys(std::span<ScanKeyData, 4> keys, State state, int64_t first_slot,
                 int64_t last_slot) const;

  // Takes codes from the cursor on, and moves it along. Returns false if it ran out of rows, or
  // missed `patience` times in a row, before it had taken enough.
  bool take_from(PoolCursor& cursor, int64_t patience, WantsMore wants_more);

  bool try_delete(ItemPointerData row);
  std::string_view code_of(const IndexScan& scan);

  Datum space_;
  Relation table_;
  Oid by_code_;
  Oid by_slot_;
  bool has_written_ = false;  // only a writer keeps its lock until commit
};

template <typename Use>
auto with_pool(std::string_view space, Use use) {
  Pool pool(space);
  if constexpr (std::is_void_v<decltype(use(pool))>) {
    use(pool);
    pool.close();
  } else {
    const auto result = use(pool);
    pool.close();
    return result;
  }
}

}  // namespace shortcode
