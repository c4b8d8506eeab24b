// Defining spaces.
#include "pg/space/definition.h"
#include "pg/strategies/strategy.h"
#include "pg/support/input.h"
#include "pg/support/text.h"

extern "C" {
#include <commands/trigger.h>
#include <utils/inval.h>
}

namespace shortcode {
namespace {

constexpr int offset_of(Setting setting) {
  return static_cast<int>(setting) - static_cast<int>(Setting::strategy);
}

std::string_view name_argument(FunctionCallInfo fcinfo, const char* label) {
  return view_of(required_argument(fcinfo, 0, label));
}

Datum column_argument(Datum name, const char* label) {
  if (*NameStr(*DatumGetName(name)) == '\0') {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s must not be empty", label));
  }
  return name;
}

void take_settings(Settings& settings, FunctionCallInfo fcinfo, int first_position) {
  settings.take_arguments(fcinfo, first_position);
  const Strategy& strategy = strategy_named(view_of(settings[Setting::strategy]));
  const int reuse = first_position + offset_of(Setting::reuse);
  if (strategy.needs_url && !PG_ARGISNULL(reuse) && !PG_GETARG_BOOL(reuse)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("reuse cannot be false with strategy \"%s\"", strategy.name));
  }
}

}  // namespace

SQL_FUNCTION(create_space) {
  const std::string_view name = name_argument(fcinfo, "name");
  const Datum code = column_argument(required_argument(fcinfo, 2, "code_column"), "code_column");
  const Datum url = PG_ARGISNULL(3) ? 0 : column_argument(PG_GETARG_DATUM(3), "url_column");
  create_space(name, PG_ARGISNULL(1) ? InvalidOid : PG_GETARG_OID(1), NameStr(*DatumGetName(code)),
               [&](Settings& settings) {
                 settings[Setting::url_column] = url;
                 take_settings(settings, fcinfo, 4);
               });
  PG_RETURN_VOID();
}

SQL_FUNCTION(alter_space) {
  constexpr int kUrlColumn = 1 + offset_of(Setting::key) + 1;
  alter_space(name_argument(fcinfo, "name"), [&](Settings& settings) {
    if (!PG_ARGISNULL(kUrlColumn)) {
      // NULL means no change here, so '' stands for no column.
      const bool is_none = *NameStr(*PG_GETARG_NAME(kUrlColumn)) == '\0';
      settings[Setting::url_column] = is_none ? 0 : PG_GETARG_DATUM(kUrlColumn);
    }
    take_settings(settings, fcinfo, 1);
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(drop_space) {
  drop_space(name_argument(fcinfo, "name"));
  PG_RETURN_VOID();
}

SQL_FUNCTION(resync) {
  resync_space(name_argument(fcinfo, "space"));
  PG_RETURN_VOID();
}

// The trigger that tells every backend of settings written by plain SQL, as a restore does.
SQL_FUNCTION(settings_changed) {
  if (!CALLED_AS_TRIGGER(fcinfo)) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("this function can only be called as a trigger"));
  }
  CacheInvalidateRelcache(reinterpret_cast<TriggerData*>(fcinfo->context)->tg_relation);
  return PointerGetDatum(nullptr);
}

}  // namespace shortcode
