// Whether a row is live, by the settings live_when, starts_column and expires_column, and by the
// columns that have the usual names. A timestamp or a date is in the space's time_zone. A space
// that has none reads them in the session's zone, and a date as the start of its day.
#pragma once

#include "core/column_names.h"
#include "pg/store/table/table.h"

namespace shortcode {

// What a code stands for. A row's status is the first of disabled, expired, not_started and live
// that applies.
enum class Status : uint8_t {
  disabled,
  expired,
  not_started,
  live,
  retired,  // a former code, whose row is gone
  hidden,   // a former code, whose row is hidden by row security
};

// Gives a row's value in a column.
using RowValues = FunctionRef<NullableDatum(const Column&)>;

// Sets the table's expiry, start, live_when and time zone. A missing column is only recorded,
// because it must not stop the application's own writes.
void inspect_liveness(Table& table, const Settings& settings);

// Whatever relies on a row's status calls this first.
void require_liveness_columns(const Table& table);

// The setting live_when, with each time written so that every session reads the same value.
Datum fixed_live_when(const Table& table, Datum given);

bool meets(const Requirement& requirement, NullableDatum value);

// Times are compared with the start of the current statement.
Status status_of_row(const Table& table, RowValues value_of);

// Whether every live row that has a code meets the condition of a partial index.
bool holds_for_live_rows(const Table& table, List* condition);

// What live_when says of a column replaces the meaning of its name.
bool has_rule_for(const Table& table, const Column& column);

// Finds the table's expiry or its start.
Column find_usual_time(const Table& table, Meaning meaning);

// Visits what each of the table's flags, such as deleted_at or banned, requires of a live row.
void for_each_usual_flag(const Table& table, FunctionRef<void(const Requirement&)> visit);

bool is_utc(const pg_tz* zone);

// The field and the value that store this moment in the column.
std::pair<Field, Datum> value_for_time(const Table& table, const Column& column, TimestampTz time);

}  // namespace shortcode
