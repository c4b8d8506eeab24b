// Backfill gives codes to the old rows of a table while the application goes on writing to it. It
// works in steps. Each step is a subtransaction and, outside a transaction block, also a
// transaction, so that no row stays locked for long.
//
// A search for the next rows with no code would read the filled rows again for each batch. So a
// pass lists the TIDs of all such rows in one scan, and then locks and fills them a batch at a
// time. A batch takes one UPDATE for each partition and each round of clashes. The pass misses a
// row that is locked, or that has moved since the scan, whether by the application's UPDATE or by a
// trigger of our own earlier one. So each pass is followed by a search that locks rows as it finds
// them. Only that search can tell that no row is left, because it fails on a locked row where the
// pass skips it.
//
// Backfill holds many row locks, so if it waited for another it could deadlock with the
// application, and PostgreSQL might cancel the application's transaction. So it never waits for a
// row, and a short lock_timeout ends any wait for an uncommitted code or for a lock that a trigger
// takes. A step that meets a lock or a clash is undone. The next has half as many rows, and is less
// likely to meet one.
//
// A rollback gives no ticket back, so a few retries could use up a counter or make the space grow.
// The codes of a step that was undone, and of rows that had moved, are therefore kept as spares,
// and the next step uses them before it draws new ones.
#include "pg/issue/issue.h"
#include "pg/space/cache.h"
#include "pg/space/fitness.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/store/write/uncoded_rows.h"
#include "pg/strategies/candidates.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

// The codes are kept in the memory context that this object was made in, which must outlast any
// rollback.
class SpareCodes {
 public:
  // Proposes a spare code for as many of the items as it can.
  void hand_out(const Generator& generator, Items items) {
    for (Item* item : items) {
      if (spare_ == NIL) return;
      char* code = static_cast<char*>(llast(spare_));
      spare_ = list_delete_last(spare_);
      // The check fails only if the settings have changed.
      if (could_generate(generator, code)) {
        item->set_candidate(code);
        item->state = Item::State::proposed;
      }
      pfree(code);
    }
  }

  // Remembers the codes in case the step is undone.
  void note_use(const Generator& generator, Items items) { append(used_, generator, items); }

  // Of the codes given to note_use, these are spare even if the step passes.
  void note_unused(const Generator& generator, Items items) { append(unused_, generator, items); }

  void end_step(bool was_undone) {
    List* spare = std::exchange(was_undone ? used_ : unused_, NIL);
    spare_ = in_context(context_, [&] { return list_concat(spare_, spare); });
    list_free(spare);
    list_free_deep(std::exchange(was_undone ? unused_ : used_, NIL));
  }

 private:
  // It leaves out a pool's codes, which a rollback or a refill returns, and codes with a prefix,
  // which cost nothing to draw again.
  void append(List*& codes, const Generator& generator, Items items) {
    if (generator.has_pooled_codes || generator.config.format.has_prefix()) return;
    codes = in_context(context_, [&] {
      // The codes go in backwards, because hand_out takes them from the end of the list.
      std::for_each(items.rbegin(), items.rend(), [&](const Item* item) {
        codes = lappend(codes, const_cast<char*>(copy_of(item->code).data()));
      });
      return codes;
    });
  }

  MemoryContext context_ = CurrentMemoryContext;
  List* used_ = NIL;  // by the step that is under way
  List* unused_ = NIL;
  List* spare_ = NIL;
};

// A batch is held in memory, and a larger one would be no faster.
constexpr size_t kLargestBatch = 100'000;

constexpr int kMillisecondsBetweenNotices = 3000;
constexpr double kShortestPauseSeconds = 0.1;

constexpr const char* kLongestLockWait = "25ms";

// In a transaction block, backfill gives up after it has blocked others for this many times
// deadlock_timeout.
constexpr int kPatience = 10;

bool may_pass_on_retry(int sqlstate) {
  return sqlstate == ERRCODE_UNIQUE_VIOLATION || sqlstate == ERRCODE_LOCK_NOT_AVAILABLE ||
         sqlstate == ERRCODE_T_R_DEADLOCK_DETECTED || sqlstate == ERRCODE_T_R_SERIALIZATION_FAILURE;
}

// SPI allows a commit only on a connection that was made for it.
void commit_in_procedure() {
  SPI_connect_ext(SPI_OPT_NONATOMIC);
  SPI_commit();
  SPI_finish();
}

bool holds_up_others() {
  LOCKTAG transaction;
  SET_LOCKTAG_TRANSACTION(transaction, GetTopTransactionIdIfAny());
  return TransactionIdIsValid(GetTopTransactionIdIfAny()) &&
         LockHasWaiters(&transaction, ExclusiveLock, false);
}

// A clash undoes a whole step, but most spaces never have one, so probing starts after the first
// failed step. It starts at once where the UPDATE might accept a taken code: without one whole and
// immediate unique index, or with a history, whose trigger may be off.
bool needs_probe(const Store& store, bool has_failed) {
  const UniqueKey& key = store.table.code_key;
  return has_failed || !key.is_indexed() || key.condition != NIL ||
         store.writer->traits.has_deferrable_index || store.reader.history != nullptr;
}

void give_codes(Space& space, UncodedRows& rows, SpareCodes& spares, bool has_failed) {
  const auto claim = [&](Generator& generator, Items items) {
    sort_and_mark_repeats(generator.store.table, items);
    if (needs_probe(generator.store, has_failed))
      mark_taken(generator.store.reader, gather_proposed(items), true);
    const Items free = gather_proposed(items);
    spares.note_use(generator, free);
    rows.set_codes(free);
    spares.note_unused(generator, move_to_front_if(free, [](const Item& item) {
                         return item.state == Item::State::refused;
                       }));
  };
  const Items items = pointers_to(rows.items());
  for (Item* item : items) item->row = &with_prefix(space.generator, *item->row);
  spares.hand_out(space.generator, items);
  claim(space.generator, gather_proposed(items));

  const Items others = gather_unfinished(items);
  for (Item* item : others) item->state = Item::State::fresh;
  assign_codes(space.generator, propose_by_strategy, others, claim);
}

class Backfill {
 public:
  Backfill(std::string_view name, size_t batch_size, bool may_commit)
      : name_(name), largest_batch_(batch_size), may_commit_(may_commit) {}

  void run() {
    // The space is checked before the first commit, so that a refused call commits nothing.
    with_scratch_memory([&] { open(); });
    if (may_commit_) commit_in_procedure();
    for (bool is_first = true;; is_first = false) {
      const TimestampTz began = GetCurrentTimestamp();
      const int64_t before = filled_;
      const int64_t listed = make_pass();
      // The application may keep adding rows with no code, so we stop after a pass that filled
      // every row it listed. The first pass does not count: it runs long, and a rewrite of the
      // table meanwhile can give its TIDs to other rows.
      if (listed == 0 || (!is_first && filled_ - before == listed) || fill_the_rest()) break;
      if (filled_ == before) wait_for_locks(began);
    }
    take_step([&](Space& space) { report_hidden_rows(space); });
  }

 private:
  Space& open() {
    Space& space = open_space(name_, Access::update);
    require_possible(EarlyCodes::backfill, space);
    return space;
  }

  // What is said depends only on rows that the caller can see, so it gives no hidden row away. A
  // caller who sees codes may be repeating a finished backfill, which must not fail.
  void report_hidden_rows(Space& space) const {
    const Table& table = space.table();
    if (check_enable_rls(table.id, InvalidOid, true) != RLS_ENABLED) return;
    if (has_no_pages(table, space.store.queries)) return;
    const char* hint =
        "Call it as a role that bypasses row security, or once for each tenant, with the settings "
        "that the policies read.";
    if (filled_ == 0 && !sees_coded_row(table, space.store.queries)) {
      ereport(
          ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
          errmsg("backfill filled no row: the rows of table %s are hidden from it by row security",
                 table.name),
          errhint("%s", hint));
    }
    ereport(
        WARNING,
        errmsg(
            "rows of table %s that are hidden from backfill by row security may still have no code",
            table.name),
        errhint("%s", hint));
  }

  // Runs `work`, and then commits if this call may commit.
  void take_step(FunctionRef<void(Space&)> work) {
    // Each step runs at READ COMMITTED. At a higher level, one concurrent update would fail its
    // whole batch.
    if (may_commit_)
      SetConfigOption("transaction_isolation", "read committed", PGC_USERSET, PGC_S_SESSION);
    PushActiveSnapshot(GetTransactionSnapshot());
    with_scratch_memory([&] {
      Space& space = open();
      // The table is kept open, so that no trigger can alter it.
      Relation table = table_open(space.table().id, NoLock);
      work(space);
      table_close(table, NoLock);
    });
    PopActiveSnapshot();
    if (may_commit_) commit_in_procedure();
    report_progress();
  }

  // Returns false if the work met a clash or a lock, and was undone.
  bool try_step(FunctionRef<void(Space&)> work) {
    bool has_passed = false;
    bool met_lock = false;
    take_step([&](Space& space) {
      const int64_t before = filled_;
      ErrorData* error = catch_error(may_pass_on_retry, [&] {
        with_gucs({{"lock_timeout", kLongestLockWait}}, [&] {
          work(space);
          // Deferred triggers fire now, because at commit their waits could be neither cut short
          // nor retried.
          if (may_commit_) run_command("SET CONSTRAINTS ALL IMMEDIATE");
        });
      });
      has_passed = error == nullptr;
      spares_.end_step(!has_passed);
      met_lock = !has_passed && error->sqlerrcode != ERRCODE_UNIQUE_VIOLATION;
      if (has_passed) return;
      filled_ = before;
      has_failed_ = true;
      if (!deserves_retry(space, *error)) ReThrowError(error);
    });
    if (met_lock) wait_for_locks(GetCurrentTimestamp());
    return has_passed;
  }

  bool deserves_retry(const Space& space, const ErrorData& error) {
    if (error.sqlerrcode == ERRCODE_T_R_SERIALIZATION_FAILURE) return may_commit_;
    if (error.sqlerrcode != ERRCODE_UNIQUE_VIOLATION) return true;
    const IndexRole role = violated_index(space.table(), error);
    if (role != IndexRole::code && role != IndexRole::unnamed) return false;
    // If batches of one row keep clashing, the cause is not bad luck but a trigger that changes
    // their codes.
    return batch_size_ > 1 || ++clashes_of_single_rows_ < space.config.max_attempts;
  }

  void adapt_batch_size(bool has_passed) {
    batch_size_ =
        std::clamp<size_t>(has_passed ? batch_size_ * 2 : batch_size_ / 2, 1, largest_batch_);
  }

  // `lock` chooses the rows. Returns true if they were less than a batch, and all have been filled.
  bool fill_batch(Space& space, FunctionRef<void(UncodedRows&)> lock) {
    size_t count = 0;
    bool is_last = false;
    with_scratch_memory([&] {
      UncodedRows rows(space.table(), space.store.queries, batch_size_);
      lock(rows);
      give_codes(space, rows, spares_, has_failed_);
      count = rows.filled();
      is_last = rows.size() < batch_size_ && count == rows.size();
    });
    if (count > 0) clashes_of_single_rows_ = 0;
    filled_ += static_cast<int64_t>(count);
    if (!may_commit_) report_progress();
    return is_last;
  }

  // Returns the number of rows that it listed.
  int64_t make_pass() {
    std::optional<Cursor> cursor;
    std::array<Oid, 3> shape{};
    const auto shape_of = [](const Table& table) {
      return std::array{table.id, table.scope.type, table.prefix.type};
    };
    take_step([&](Space& space) {
      shape = shape_of(space.table());
      cursor.emplace(query_for_uncoded_rows(space.table()), Visibility::transaction);
    });

    int64_t listed = 0;
    for (bool has_more = true; has_more;) {
      const bool has_passed = try_step([&](Space& space) {
        // If the table or its column types have changed, the list is useless. It counts as a missed
        // row, so that the pass is not taken for complete.
        has_more = shape_of(space.table()) == shape;
        if (!has_more) ++listed;
        for (size_t i = 0; has_more && i < batches_per_step_; ++i) {
          fill_batch(space, [&](UncodedRows& rows) {
            UncodedRows next(space.table(), space.store.queries, batch_size_);
            next.fetch(*cursor);
            listed += static_cast<int64_t>(next.size());
            has_more = next.size() == batch_size_;
            rows.lock_listed(next);
          });
        }
      });
      adapt_batch_size(has_passed);
      // Without commits, each step takes twice as many batches as the last, so that few
      // subtransactions are used.
      if (!may_commit_) batches_per_step_ = has_passed ? batches_per_step_ * 2 : 1;
    }
    batches_per_step_ = 1;
    cursor->close();
    return listed;
  }

  // Returns true once no row is left that the caller could fill.
  bool fill_the_rest() {
    bool is_last = false;
    const auto search = [&](bool passes_over_locked) {
      return try_step([&](Space& space) {
        is_last = fill_batch(space, [&](UncodedRows& rows) { rows.lock_any(passes_over_locked); });
      });
    };
    if (search(false)) return is_last;
    adapt_batch_size(search(true));
    return false;
  }

  // Sleeps as long as the search took, so that searching takes at most half of the time. Raises
  // 55P03 if this transaction has blocked others for too long with no progress.
  void wait_for_locks(TimestampTz search_began) {
    const TimestampTz now = GetCurrentTimestamp();
    if (std::exchange(filled_when_waiting_, filled_) != filled_ || !holds_up_others())
      held_up_since_ = now;
    if (TimestampDifferenceExceeds(held_up_since_, now,
                                   std::min(DeadlockTimeout, INT_MAX / kPatience) * kPatience)) {
      ereport(ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
              errmsg("backfill cannot finish: some rows stay locked, while other transactions wait "
                     "for the rows that it has filled"),
              errhint("Call it outside a transaction block, where it commits after each batch."));
    }
    const double searched = static_cast<double>(now - search_began) / USECS_PER_SEC;
    DirectFunctionCall1(pg_sleep, Float8GetDatum(std::max(searched, kShortestPauseSeconds)));
  }

  void report_progress() {
    const TimestampTz now = GetCurrentTimestamp();
    if (!TimestampDifferenceExceeds(last_notice_, now, kMillisecondsBetweenNotices)) return;
    last_notice_ = now;
    ereport(NOTICE,
            errmsg("backfill has given codes to %lld rows so far", static_cast<long long>(filled_)),
            filled_ == filled_when_waiting_
                ? errdetail("It is waiting for rows that other transactions have locked.")
                : 0);
  }

  std::string_view name_;
  size_t largest_batch_;
  bool may_commit_;

  SpareCodes spares_;
  bool has_failed_ = false;
  size_t batch_size_ = largest_batch_;
  size_t batches_per_step_ = 1;
  int clashes_of_single_rows_ = 0;
  int64_t filled_ = 0;
  int64_t filled_when_waiting_ = -1;
  TimestampTz held_up_since_ = 0;
  TimestampTz last_notice_ = GetCurrentTimestamp();
};

}  // namespace

void backfill(std::string_view space, size_t batch_size, bool may_commit) {
  Backfill(space, std::min(batch_size, kLargestBatch), may_commit).run();
}

}  // namespace shortcode
