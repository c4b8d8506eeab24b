#include "pg/store/table/times.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

Timestamp local_time_at(TimestampTz time, pg_tz* zone) {
  if (TIMESTAMP_NOT_FINITE(time)) return time;
  pg_tm parts{};
  fsec_t fraction = 0;
  int offset = 0;
  Timestamp local = 0;
  if (timestamp2tm(time, &offset, &parts, &fraction, nullptr, zone) != 0 ||
      tm2timestamp(&parts, fraction, nullptr, &local) != 0) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
  }
  return local;
}

// Comparing local times would not do, because the clocks go back once a year.
TimestampTz moment_of(Timestamp local, pg_tz* zone) {
  pg_tm parts{};
  fsec_t fraction = 0;
  if (TIMESTAMP_NOT_FINITE(local) ||
      timestamp2tm(local, nullptr, &parts, &fraction, nullptr, nullptr) != 0)
    return local;
  return local + DetermineTimeZoneOffset(&parts, zone) * USECS_PER_SEC;
}

Datum date_at(TimestampTz time, pg_tz* zone) {
  return DirectFunctionCall1(timestamp_date, TimestampGetDatum(local_time_at(time, zone)));
}

bool has_come(const Table& table, Oid type, Datum time) {
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  pg_tz* zone = table.time_zone != nullptr ? table.time_zone : session_timezone;
  if (type == DATEOID) return DatumGetDateADT(time) <= DatumGetDateADT(date_at(now, zone));
  return (type == TIMESTAMPOID ? moment_of(DatumGetTimestamp(time), zone)
                               : DatumGetTimestampTz(time)) <= now;
}

}  // namespace

pg_tz* time_zone_of(const Table& table, const Settings& settings) {
  if (!settings.is_set("time_zone")) return nullptr;
  const char* name = TextDatumGetCString(settings["time_zone"]);
  // PostgreSQL would read "+02" or "UTC+2" as POSIX does, which is two hours behind UTC.
  const bool is_signed = strpbrk(name, "+-0123456789") != nullptr && name[0] != '<' &&
                         strchr(name, '/') == nullptr && strchr(name, ',') == nullptr;
  pg_tz* zone = pg_tzset(name);
  if (zone != nullptr && pg_tz_acceptable(zone) &&
      !(is_signed && settings.is_true("zone_given") && !is_utc(zone)))
    return zone;
  // A dump may bring a session's zone to a server that lacks it, and most spaces never use theirs.
  const auto needs_zone = [](Oid type) { return type == DATEOID || type == TIMESTAMPOID; };
  if (!settings.is_true("zone_given") && !needs_zone(table.expiry.type) &&
      !needs_zone(table.start.type))
    return nullptr;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("time_zone \"%s\" is not the name of a time zone", excerpt(name)),
          errhint("Give a name such as \"UTC\" or \"Europe/Berlin\"."));
}

bool is_utc(const pg_tz* zone) {
  long offset = 0;  // NOLINT(google-runtime-int): PostgreSQL's function takes this type
  return pg_get_timezone_offset(zone, &offset) && offset == 0;
}

bool has_expired(const Table& table, Datum expiry) {
  if (table.expiry.type != DATEOID || table.time_zone == nullptr)
    return has_come(table, table.expiry.type, expiry);
  return DatumGetDateADT(expiry) <
         DatumGetDateADT(date_at(GetCurrentStatementStartTimestamp(), table.time_zone));
}

bool has_started(const Table& table, Datum start) {
  return has_come(table, table.start.type, start);
}

std::pair<Field, Datum> value_for_time(const Table& table, const Column& column, TimestampTz time) {
  if (table.time_zone == nullptr || (column.type != DATEOID && column.type != TIMESTAMPOID))
    return {{column.number, TIMESTAMPTZOID}, TimestampTzGetDatum(time)};
  return {{column.number, column.type},
          column.type == DATEOID ? date_at(time, table.time_zone)
                                 : TimestampGetDatum(local_time_at(time, table.time_zone))};
}

}  // namespace shortcode
