// Times in the columns of a space's table. A timestamp or a date is in the space's time_zone. A
// space that has none reads them in the session's zone, and a date as the start of its day.
#pragma once

#include "pg/store/table/table.h"

namespace shortcode {

// Returns nullptr if the settings have no time_zone. The table's expiry and start must be known.
pg_tz* time_zone_of(const Table& table, const Settings& settings);

bool is_utc(const pg_tz* zone);

// Both compare with the start of the current statement. A date is good through its day.
bool has_expired(const Table& table, Datum expiry);
bool has_started(const Table& table, Datum start);

// The field and the value that store this moment in the column.
std::pair<Field, Datum> value_for_time(const Table& table, const Column& column, TimestampTz time);

}  // namespace shortcode
