// Codes for rows that exist.
#include "pg/issue/issue.h"
#include "pg/support/input.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {

SQL_FUNCTION(backfill) {
  const std::string_view space = copy_of(view_of(required_argument(fcinfo, 0, "space")));
  const int batch_size = DatumGetInt32(required_argument(fcinfo, 1, "batch_size"));
  if (batch_size < 1) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("batch_size must be at least 1, not %d", batch_size));
  }
  check_row_count(batch_size);
  const bool may_commit = fcinfo->context != nullptr && IsA(fcinfo->context, CallContext) &&
                          !castNode(CallContext, fcinfo->context)->atomic && !IsSubTransaction();
  backfill(space, batch_size, may_commit);
  PG_RETURN_VOID();
}

}  // namespace shortcode
