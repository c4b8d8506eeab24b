// The error for a file that does not say which column is which.
#pragma once

#include "pg/import/mappings.h"
#include "pg/import/sheet.h"

namespace shortcode {

struct Choice {
  Position code{};
  Position url{};
};

// Returns the column of whole URLs, apart from `code`, unless there are several.
Position find_only_url(const Sheet& sheet, Position code);

// A sentence for the detail of an error.
const char* describe_columns(const Sheet& sheet);

// Raises 22023, and lists the columns. The hint names a column only if no other could take its
// place. `advice` is a further sentence for the hint.
[[noreturn]] void report_unclear_columns(const Sheet& sheet, const Table& table,
                                         const Mappings& given, const char* message,
                                         Choice known = {}, const char* advice = "");

}  // namespace shortcode
