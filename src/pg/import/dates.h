// Reading dates as exports and spreadsheets write them.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// Empty, or one of the ways in which databases write NULL.
bool is_no_date(std::string_view cell);

// Raises 22007 if the day and the month could be swapped. That is the whole file's fault.
void require_unambiguous_date(std::string_view cell, int64_t line);

// `format` is a pattern for to_timestamp, or NULL. A date with no zone is in the session's.
Datum read_date(std::string_view cell, NullableDatum format);

}  // namespace shortcode
