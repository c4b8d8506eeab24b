#include "pg/strategies/tickets.h"

#include "pg/support/lock.h"
#include "pg/support/query.h"

namespace shortcode {
namespace {

struct CounterCopy {
  Oid sequence;
  int64_t next;
};

// Set while with_copies_of_counters runs.
struct CounterCopies {
  MemoryContext context;
  List* moved;
  CounterCopies* outer;
};
CounterCopies* copies = nullptr;

// Returns nullptr unless a ticket has been taken from a copy of this counter.
CounterCopy* find_copy(Oid sequence) {
  for (CounterCopy* copy : elements_of<CounterCopy>(copies != nullptr ? copies->moved : NIL)) {
    if (copy->sequence == sequence) return copy;
  }
  return nullptr;
}

void set_copy(Oid sequence, int64_t next) {
  if (CounterCopy* copy = find_copy(sequence)) {
    copy->next = next;
    return;
  }
  copies->moved = in_context(
      copies->context, [&] { return lappend(copies->moved, &make<CounterCopy>(sequence, next)); });
}

// The caller has locked the sequence as nextval does, which also keeps ALTER SEQUENCE from
// replacing its file. pg_sequence_last_value would not do, as it gives NULL after any RESTART.
int64_t read_next_ticket(Oid id) {
  if (const CounterCopy* copy = find_copy(id)) return copy->next;
  Relation sequence = relation_open(id, NoLock);
  HeapTupleData row{};
  ItemPointerSet(&row.t_self, 0, FirstOffsetNumber);
  Buffer page = InvalidBuffer;
  if (!heap_fetch(sequence, SnapshotAny, &row, &page, false))
    elog(ERROR, "sequence %u has no row", id);
  LockBuffer(page, BUFFER_LOCK_SHARE);  // nextval changes the row in place
  const auto state = *reinterpret_cast<Form_pg_sequence_data>(GETSTRUCT(&row));
  UnlockReleaseBuffer(page);
  relation_close(sequence, NoLock);
  if (state.last_value < 1) return 0;
  return state.is_called ? state.last_value : state.last_value - 1;
}

// Callers need no right on the counter, and setval runs no code of any user.
void set_next_ticket(const Config& config, int64_t ticket) {
  if (copies != nullptr) return set_copy(config.sequence, ticket);
  as_role(BOOTSTRAP_SUPERUSERID, [&] {
    DirectFunctionCall2(setval_oid, ObjectIdGetDatum(config.sequence), Int64GetDatum(ticket));
  });
}

// A nextval between our read and our setval would be overwritten. So nextval takes this lock
// shared, and setval takes it exclusively.
template <typename Work>
int64_t with_counter_lock(const Config& config, LOCKMODE mode, Work work) {
  // The sequence is locked first, so that nobody waits for it while holding the counter's lock.
  LockRelationOid(config.sequence, RowExclusiveLock);
  const Lock lock(Lock::Purpose::counter, config.sequence, mode);
  lock.acquire();
  const int64_t ticket = work();
  lock.release();
  return ticket;
}

}  // namespace

int64_t take_by_setval(const Config& config, int64_t count, int64_t floor) {
  return with_counter_lock(config, ExclusiveLock, [&] {
    const int64_t first = std::max(read_next_ticket(config.sequence), floor);
    if (first > catalog_row<FormData_pg_sequence>(SEQRELID, config.sequence).seqmax - count) {
      ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
              errmsg("space \"%s\" has used up its counter", config.name));
    }
    if (first + count > 0) set_next_ticket(config, first + count);
    return first;
  });
}

int64_t take_tickets(const Config& config, Items items, int64_t floor) {
  // nextval lets takers run side by side and writes less WAL, but it changes lastval().
  if (items.size() != 1 || floor > 0 || items[0]->is_inserted_by_caller || copies != nullptr)
    return take_by_setval(config, std::ssize(items), floor);
  return with_counter_lock(config, ShareLock,
                           [&] { return nextval_internal(config.sequence, false) - 1; });
}

int64_t peek_ticket(const Config& config) {
  if (!can_peek_ticket(config)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("the counter of space \"%s\" cannot be read on a standby", config.name),
            errdetail("Its sequence is unlogged."));
  }
  LockRelationOid(config.sequence, RowExclusiveLock);
  const int64_t next = read_next_ticket(config.sequence);
  UnlockRelationOid(config.sequence, RowExclusiveLock);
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

void require_logged(const Config& config, Oid relation) {
  if (get_rel_persistence(relation) == RELPERSISTENCE_PERMANENT) return;
  const char* name = qualified_name_of(relation);
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("space \"%s\" cannot lease codes while %s is unlogged", config.name, name),
          errdetail("After a crash it would issue them again."),
          errhint("Run: ALTER %s %s SET LOGGED;",
                  relation == config.sequence ? "SEQUENCE" : "TABLE", name));
}

void with_copies_of_counters(FunctionRef<void()> work) {
  // An abort deletes the scratch memory, and so also discards the copies.
  with_scratch_memory([&] {
    auto& own = make<CounterCopies>(CurrentMemoryContext, NIL, copies);
    on_reset_of(
        CurrentMemoryContext,
        [](void* ended) { copies = static_cast<CounterCopies*>(ended)->outer; }, &own);
    copies = &own;
    work();
  });
}

// Setting the sequence gives this transaction a WAL record of its own, which its commit flushes.
void make_tickets_durable(const Config& config) {
  take_by_setval(config, 0, 0);
  ForceSyncCommit();
}

}  // namespace shortcode
