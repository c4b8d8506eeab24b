// Codes that a spreadsheet would change when it opens an export.
#pragma once

#include <string_view>

namespace shortcode {

// Whether an English spreadsheet may read the text as a number, a date, a time or a truth value.
// It judges the shape and not the values, so 99feb99 counts too. Length is left to the caller.
bool reads_as_number_or_date(std::string_view code);

}  // namespace shortcode
