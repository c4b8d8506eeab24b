// The guard's trigger function.
#include "pg/issue/guard.h"

namespace shortcode {

SQL_FUNCTION(guard) {
  const TriggerData& event = new_row_event_of(fcinfo);
  if (event.tg_trigger->tgnargs != 1) report_misuse_of_trigger();
  return PointerGetDatum(guard_row(event));
}

}  // namespace shortcode
