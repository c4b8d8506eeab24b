// Finding the columns that say whether a row is live by their usual names.
#pragma once

#include "core/column_names.h"
#include "pg/store/table/table.h"

namespace shortcode {

// What live_when says of a column replaces the meaning of its name.
bool has_rule_for(const Table& table, const Column& column);

// Finds the table's expiry or its start.
Column find_usual_time(const Table& table, Meaning meaning);

// Visits what each of the table's flags, such as deleted_at or banned, requires of a live row.
void for_each_usual_flag(const Table& table, FunctionRef<void(const Requirement&)> visit);

}  // namespace shortcode
