// Whether a row is live, by the settings live_when, starts_column and expires_column, and by the
// columns that have the usual names.
#pragma once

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

}  // namespace shortcode
