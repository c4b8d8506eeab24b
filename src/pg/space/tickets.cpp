#include "pg/space/tickets.h"

#include "pg/support/lock.h"

extern "C" {
#include <commands/sequence.h>
#include <utils/fmgrprotos.h>
}

namespace shortcode {
namespace {

// Callers need no rights on the sequence, so its functions run as its owner.
NullableDatum call_as_owner(PGFunction function, Oid sequence, int64_t value = 0) {
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(sequence));
  if (row == nullptr) elog(ERROR, "cache lookup failed for sequence %u", sequence);
  const Oid owner = reinterpret_cast<Form_pg_class>(GETSTRUCT(row))->relowner;
  ReleaseSysCache(row);

  LOCAL_FCINFO(call, 2);
  InitFunctionCallInfoData(*call, nullptr, 2, InvalidOid, nullptr, nullptr);
  call->args[0] = {ObjectIdGetDatum(sequence), false};
  call->args[1] = {Int64GetDatum(value), false};

  Oid caller = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&caller, &restrictions);
  SetUserIdAndSecContext(
      owner, restrictions | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
  const Datum result = function(call);
  SetUserIdAndSecContext(caller, restrictions);
  return {result, call->isnull};
}

int64_t take_one(const Space& space) {
  return nextval_internal(space.sequence, false) - 1;
}

void set_next_ticket(const Space& space, int64_t ticket) {
  if (ticket > 0) call_as_owner(setval_oid, space.sequence, ticket);
}

// Reading and then setting a sequence would lose a nextval between the two, so a jump takes the
// counter's lock exclusively and a single draw shares it.
template <typename Work>
int64_t with_counter_lock(const Space& space, LOCKMODE mode, Work work) {
  // First, so that nobody waits for the sequence while holding up the other draws.
  LockRelationOid(space.sequence, RowExclusiveLock);
  const Lock lock(Lock::Purpose::counter, space.sequence, mode);
  lock.acquire();
  const int64_t ticket = work();
  lock.release();
  return ticket;
}

}  // namespace

int64_t take_tickets(const Space& space, int64_t count, int64_t floor) {
  if (count == 1) {
    const int64_t ticket = with_counter_lock(space, ShareLock, [&] { return take_one(space); });
    if (ticket >= floor) return ticket;
  }
  return with_counter_lock(space, ExclusiveLock, [&] {
    const int64_t drawn = take_one(space);
    const int64_t first = std::max(drawn, floor);
    if (first > INT64_MAX - count) {
      ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
              errmsg("space \"%s\" has used up its counter", space.name));
    }
    if (first + count > drawn + 1) set_next_ticket(space, first + count);
    return first;
  });
}

int64_t peek_ticket(const Space& space) {
  const NullableDatum last = call_as_owner(pg_sequence_last_value, space.sequence);
  return last.isnull ? 0 : std::max<int64_t>(DatumGetInt64(last.value), 0);
}

bool others_hold_tickets(const Space& space) {
  LOCKTAG sequence;
  SET_LOCKTAG_RELATION(sequence, MyDatabaseId, space.sequence);
  int holders = 0;
  GetLockConflicts(&sequence, ShareLock, &holders);
  return holders > 0;
}

void skip_tickets_below(const Space& space, int64_t floor) {
  with_counter_lock(space, ExclusiveLock, [&] {
    const int64_t next = std::max(peek_ticket(space), floor);
    set_next_ticket(space, next);
    return next;
  });
}

// Setting the sequence gives this transaction a WAL record of its own, which its commit flushes.
void make_tickets_durable(const Space& space) {
  skip_tickets_below(space, 0);
  ForceSyncCommit();
}

}  // namespace shortcode
