// Making items from JSON objects whose keys are column names.
#pragma once

#include "pg/space/space.h"
#include "pg/support/json.h"

namespace shortcode {

// Refuses a key that is no column. Values are converted by jsonb_to_record.
void read_json_row(const Space& space, Datum json, Item& item);

}  // namespace shortcode
