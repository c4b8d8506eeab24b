// The guard, and the triggers that let a restore write to the extension's own tables.
#include "pg/issue/guard.h"
#include "pg/settings/registry.h"
#include "pg/strategies/pool_table.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

extern "C" {
#include <utils/inval.h>
}

namespace shortcode {
namespace {

[[noreturn]] void report_misuse() {
  ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
          errmsg("this function can only be called by the trigger that shortcode makes for it"));
}

const TriggerData& event_of(FunctionCallInfo fcinfo) {
  if (!CALLED_AS_TRIGGER(fcinfo)) report_misuse();
  return *reinterpret_cast<TriggerData*>(fcinfo->context);
}

const TriggerData& new_row_event_of(FunctionCallInfo fcinfo) {
  const TriggerData& event = event_of(fcinfo);
  const TriggerEvent kind = event.tg_event;
  if (!TRIGGER_FIRED_BEFORE(kind) || !TRIGGER_FIRED_FOR_ROW(kind) || TRIGGER_FIRED_BY_DELETE(kind))
    report_misuse();
  return event;
}

std::string_view text_in_column(const TriggerData& event, int position) {
  require_own_column(event.tg_relation, position, TEXTOID);
  bool is_null = false;
  const Datum value =
      heap_getattr(event.tg_trigtuple, position + 1, event.tg_relation->rd_att, &is_null);
  return is_null ? "" : view_of(value);
}

}  // namespace

SQL_FUNCTION(guard) {
  const TriggerData& event = new_row_event_of(fcinfo);
  if (event.tg_trigger->tgnargs != 1) report_misuse();
  return PointerGetDatum(guard_row(event));
}

// Tells every backend of settings that were written by plain SQL.
SQL_FUNCTION(settings_changed) {
  CacheInvalidateRelcache(event_of(fcinfo).tg_relation);
  return PointerGetDatum(nullptr);
}

// A data-only dump is loaded after the migrations have made the same rows, and the dump's must win.
SQL_FUNCTION(replace_row) {
  const TriggerData& event = new_row_event_of(fcinfo);
  const Oid table = RelationGetRelid(event.tg_relation);
  if (!TRIGGER_FIRED_BY_INSERT(event.tg_event)) report_misuse();
  if (table == settings_table()) {
    delete_settings(text_in_column(event, 0));
  } else if (table == own_relation("_pool")) {
    with_pool(text_in_column(event, 0), [&](Pool& pool) { pool.remove(text_in_column(event, 1)); });
  } else {
    report_misuse();
  }
  return PointerGetDatum(event.tg_trigtuple);
}

}  // namespace shortcode
