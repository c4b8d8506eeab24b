// Reading every code in a space's table and its history, for its owner.
#pragma once

#include "pg/store/read/reader.h"
#include "pg/support/function_ref.h"

namespace shortcode {

void survey_codes(const Reader& reader, FunctionRef<void(std::string_view)> visit);

// Also counts rows that row security hides, except on shards.
bool has_any_rows(Reader& reader);

}  // namespace shortcode
