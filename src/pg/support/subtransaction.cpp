#include "pg/support/subtransaction.h"

namespace shortcode {

bool is_fault_of_input(int sqlstate) {
  const int category = ERRCODE_TO_CATEGORY(sqlstate);
  return (category == ERRCODE_DATA_EXCEPTION &&
          sqlstate != ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED) ||
         category == ERRCODE_INTEGRITY_CONSTRAINT_VIOLATION || sqlstate == ERRCODE_RESERVED_NAME ||
         sqlstate == ERRCODE_PROGRAM_LIMIT_EXCEEDED;
}

ErrorData* catch_error(ErrorTest is_expected, FunctionRef<void()> work) {
  return catch_error_or_undo(is_expected, [&] {
    work();
    return true;
  });
}

ErrorData* catch_error_or_undo(ErrorTest is_expected, FunctionRef<bool()> work) {
  MemoryContext context = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;

  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(context);
  PG_TRY();
  if (work()) {
    ReleaseCurrentSubTransaction();
  } else {
    RollbackAndReleaseCurrentSubTransaction();
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(context);
    error = CopyErrorData();
    FlushErrorState();
    RollbackAndReleaseCurrentSubTransaction();
  }
  PG_END_TRY();
  MemoryContextSwitchTo(context);
  CurrentResourceOwner = owner;

  if (error != nullptr && !is_expected(error->sqlerrcode)) ReThrowError(error);
  return error;
}

bool subtransactions_are_scarce() {
  // An open subtransaction has no xid until it writes, so open ones are added to the count.
  const int open = GetCurrentTransactionNestLevel() - 1;
  return MyProc->subxidStatus.count + open >= PGPROC_MAX_CACHED_SUBXIDS / 2;
}

}  // namespace shortcode
