// The functions of the triggers on users' tables.
#include "pg/issue/guard.h"
#include "pg/issue/history_keeping.h"
#include "pg/space/own_triggers.h"
#include "pg/support/query.h"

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

// Dropping a code column ends its space. The space's triggers must go too, or they would refuse
// every row. A dependency could do that, but a dump would not carry it.
SQL_FUNCTION(column_dropped) {
  if (!CALLED_AS_EVENT_TRIGGER(fcinfo)) report_misuse_of_trigger();
  run_query(
      "SELECT DISTINCT objid FROM pg_event_trigger_dropped_objects() JOIN pg_trigger ON tgrelid = "
      "objid WHERE object_type = 'table column' AND NOT tgisinternal AND EXISTS (SELECT FROM "
      "pg_event_trigger_dropped_objects() WHERE object_type = 'sequence')",
      {}, [](auto row) { drop_stray_triggers(DatumGetObjectId(row[0].value)); });
  return 0;
}

}  // namespace shortcode
