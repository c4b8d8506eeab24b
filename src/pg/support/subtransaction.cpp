#include "pg/support/subtransaction.h"

extern "C" {
#include <storage/proc.h>
#include <utils/resowner.h>
}

namespace shortcode {

ErrorData* catch_unique_violation(FunctionRef<void()> work) {
  MemoryContext context = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;

  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(context);
  PG_TRY();
  {
    work();
    ReleaseCurrentSubTransaction();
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

  if (error != nullptr && error->sqlerrcode != ERRCODE_UNIQUE_VIOLATION) ReThrowError(error);
  return error;
}

bool subtransactions_are_scarce() {
  return MyProc->subxidStatus.count >= PGPROC_MAX_CACHED_SUBXIDS / 2;
}

}  // namespace shortcode
