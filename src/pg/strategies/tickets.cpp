#include "pg/strategies/tickets.h"

#include "pg/support/lock.h"
#include "pg/support/query.h"

extern "C" {
#include <access/relation.h>
#include <access/xlog.h>
#include <commands/sequence.h>
#include <storage/bufmgr.h>
#include <utils/fmgrprotos.h>
}

namespace shortcode {
namespace {

// Callers need no rights on the sequence, so it is set as its owner.
void set_next_ticket(const Config& config, int64_t ticket) {
  if (ticket <= 0) return;
  const Oid owner = owner_of(config.sequence);
  Oid caller = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&caller, &restrictions);
  SetUserIdAndSecContext(
      owner, restrictions | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
  DirectFunctionCall2(setval_oid, ObjectIdGetDatum(config.sequence), Int64GetDatum(ticket));
  SetUserIdAndSecContext(caller, restrictions);
}

int64_t take_one(const Config& config) {
  return nextval_internal(config.sequence, false) - 1;
}

// pg_sequence_last_value would not do: it gives NULL after RESTART WITH, whatever the value.
FormData_pg_sequence_data read_sequence(Oid id) {
  Relation sequence = relation_open(id, AccessShareLock);
  const Buffer buffer = ReadBuffer(sequence, 0);
  LockBuffer(buffer, BUFFER_LOCK_SHARE);
  Page page = BufferGetPage(buffer);
  HeapTupleData row{};
  row.t_data =
      reinterpret_cast<HeapTupleHeader>(PageGetItem(page, PageGetItemId(page, FirstOffsetNumber)));
  const auto* stored = reinterpret_cast<Form_pg_sequence_data>(GETSTRUCT(&row));
  const FormData_pg_sequence_data state{stored->last_value, 0, stored->is_called};
  UnlockReleaseBuffer(buffer);
  relation_close(sequence, AccessShareLock);
  return state;
}

// Reading and then setting a sequence would lose a nextval between the two, so a jump takes the
// counter's lock exclusively and a single ticket shares it.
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

int64_t take_tickets(const Config& config, int64_t count, int64_t floor) {
  if (count == 1) {
    const int64_t ticket = with_counter_lock(config, ShareLock, [&] { return take_one(config); });
    if (ticket >= floor) return ticket;
  }
  return with_counter_lock(config, ExclusiveLock, [&] {
    const int64_t drawn = take_one(config);
    const int64_t first = std::max(drawn, floor);
    if (first > INT64_MAX - count) {
      ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
              errmsg("space \"%s\" has used up its counter", config.name));
    }
    if (first + count > drawn + 1) set_next_ticket(config, first + count);
    return first;
  });
}

int64_t peek_ticket(const Config& config) {
  if (!can_peek_ticket(config)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("the counter of space \"%s\" cannot be read on a standby", config.name),
            errdetail("Its sequence is unlogged."));
  }
  const FormData_pg_sequence_data state = read_sequence(config.sequence);
  if (state.last_value < 1) return 0;
  return state.is_called ? state.last_value : state.last_value - 1;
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
  with_counter_lock(config, ExclusiveLock, [&] {
    const int64_t next = std::max(peek_ticket(config), floor);
    set_next_ticket(config, next);
    return next;
  });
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
