#include "pg/strategies/tickets.h"

#include "pg/support/lock.h"
#include "pg/support/query.h"

extern "C" {
#include <access/relation.h>
#include <access/xlog.h>
#include <access/xloginsert.h>
#include <commands/sequence.h>
#include <storage/bufmgr.h>
#include <tcop/utility.h>
}

namespace shortcode {
namespace {

// A sequence's one row, under the lock of its page.
class SequenceRow {
 public:
  SequenceRow(Oid id, int mode)
      : sequence_(relation_open(id, mode == BUFFER_LOCK_SHARE ? AccessShareLock : NoLock)),
        buffer_(ReadBuffer(sequence_, 0)),
        mode_(mode) {
    LockBuffer(buffer_, mode);
    Page page = BufferGetPage(buffer_);
    HeapTupleData row{};
    row.t_data = reinterpret_cast<HeapTupleHeader>(
        PageGetItem(page, PageGetItemId(page, FirstOffsetNumber)));
    state_ = reinterpret_cast<Form_pg_sequence_data>(GETSTRUCT(&row));
  }

  // pg_sequence_last_value would not do: it gives NULL after RESTART WITH, whatever the value.
  [[nodiscard]] int64_t next_ticket() const {
    if (state_->last_value < 1) return 0;
    return state_->is_called ? state_->last_value : state_->last_value - 1;
  }

  // What setval does.
  void set_next_ticket(int64_t ticket) {
    START_CRIT_SECTION();
    state_->last_value = ticket;
    state_->is_called = true;
    state_->log_cnt = 0;
    MarkBufferDirty(buffer_);
    if (RelationNeedsWAL(sequence_)) log_newpage_buffer(buffer_, true);
    END_CRIT_SECTION();
  }

  void close() {
    UnlockReleaseBuffer(buffer_);
    relation_close(sequence_, mode_ == BUFFER_LOCK_SHARE ? AccessShareLock : NoLock);
  }

 private:
  Relation sequence_;
  Buffer buffer_;
  int mode_;
  Form_pg_sequence_data state_;
};

int64_t take_one(const Config& config) {
  return nextval_internal(config.sequence, false) - 1;
}

// Takes `count` tickets from `floor` on, in one step. A read and then a setval would lose any
// nextval between the two. `spare` is a ticket in hand, which is used if it is the one just before.
int64_t jump(const Config& config, int64_t count, int64_t floor, std::optional<int64_t> spare) {
  PreventCommandIfReadOnly("setval()");
  PreventCommandIfParallelMode("setval()");
  LockRelationOid(config.sequence, RowExclusiveLock);
  const int64_t max_value = options_of_counter(config).seqmax;
  // Only a transaction with an id flushes its WAL when it commits.
  GetTopTransactionId();

  SequenceRow row(config.sequence, BUFFER_LOCK_EXCLUSIVE);
  const int64_t next = row.next_ticket();
  const int64_t first = std::max(spare == next - 1 ? next - 1 : next, floor);
  const bool fits = first <= max_value - count;
  if (fits && first + count > 0) row.set_next_ticket(first + count);
  row.close();
  if (fits) return first;
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" has used up its counter", config.name));
}

// A session that still runs the 1.0.0 library jumps with setval, and relies on this lock.
template <typename Work>
int64_t with_counter_lock(const Config& config, LOCKMODE mode, Work work) {
  // First, so that nobody waits for the sequence while holding up the other takers.
  LockRelationOid(config.sequence, RowExclusiveLock);
  const Lock lock(Lock::Purpose::counter, config.sequence, mode);
  lock.acquire();
  const int64_t ticket = work();
  lock.release();
  return ticket;
}

}  // namespace

FormData_pg_sequence options_of_counter(const Config& config) {
  HeapTuple row = SearchSysCache1(SEQRELID, ObjectIdGetDatum(config.sequence));
  if (row == nullptr) elog(ERROR, "cache lookup failed for sequence %u", config.sequence);
  const FormData_pg_sequence options = *reinterpret_cast<Form_pg_sequence>(GETSTRUCT(row));
  ReleaseSysCache(row);
  return options;
}

int64_t take_tickets_for_lengths(const Config& config, int64_t count, int64_t floor) {
  const int64_t ticket = take_one(config);
  return count == 1 && ticket >= floor ? ticket : jump(config, count, floor, ticket);
}

int64_t take_tickets(const Config& config, int64_t count, int64_t floor) {
  return with_counter_lock(config, count == 1 ? ShareLock : ExclusiveLock,
                           [&] { return take_tickets_for_lengths(config, count, floor); });
}

int64_t peek_ticket(const Config& config) {
  if (!can_peek_ticket(config)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("the counter of space \"%s\" cannot be read on a standby", config.name),
            errdetail("Its sequence is unlogged."));
  }
  SequenceRow row(config.sequence, BUFFER_LOCK_SHARE);
  const int64_t next = row.next_ticket();
  row.close();
  return next;
}

bool can_peek_ticket(const Config& config) {
  return !RecoveryInProgress() || get_rel_persistence(config.sequence) == RELPERSISTENCE_PERMANENT;
}

bool others_hold_tickets(const Config& config) {
  LOCKTAG sequence;
  SET_LOCKTAG_RELATION(sequence, MyDatabaseId, config.sequence);
  int holders = 0;
  GetLockConflicts(&sequence, ShareLock, &holders);
  return holders > 0;
}

void skip_tickets_below(const Config& config, int64_t floor) {
  with_counter_lock(config, ExclusiveLock, [&] { return jump(config, 0, floor, std::nullopt); });
}

void require_logged(const Config& config, Oid relation) {
  if (get_rel_persistence(relation) == RELPERSISTENCE_PERMANENT) return;
  const char* name = qualified_name_of(relation);
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("space \"%s\" cannot lease codes while %s is unlogged", config.name, name),
          errdetail("After a crash it would issue them again."),
          errhint("Run: ALTER %s %s SET LOGGED;",
                  relation == config.sequence ? "SEQUENCE" : "TABLE", name));
}

// Setting the sequence gives this transaction a WAL record of its own, which its commit flushes.
void make_tickets_durable(const Config& config) {
  skip_tickets_below(config, 0);
  ForceSyncCommit();
}

}  // namespace shortcode
