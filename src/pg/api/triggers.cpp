// The functions of the triggers on users' tables.
#include "pg/issue/triggers.h"

namespace shortcode {

SQL_FUNCTION(guard) {
  const TriggerData& event = new_row_event_of(fcinfo);
  if (event.tg_trigger->tgnargs != 1) report_misuse_of_trigger();
  return PointerGetDatum(guard_row(event));
}

SQL_FUNCTION(keep_history) {
  const TriggerData& event = event_of(fcinfo);
  const TriggerEvent kind = event.tg_event;
  if (event.tg_trigger->tgnargs != 1 || !TRIGGER_FIRED_AFTER(kind) ||
      (!TRIGGER_FIRED_FOR_ROW(kind) && !TRIGGER_FIRED_BY_TRUNCATE(kind))) {
    report_misuse_of_trigger();
  }
  keep_history(event);
  return 0;
}

}  // namespace shortcode
