// Settings as the JSON object that define_space takes and the view shortcode.spaces shows.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

// Refuses an unknown key, and a value of the wrong kind.
Changes changes_from_json(Datum json);

// Leaves out secrets, and settings that are unset.
Datum json_of(const Settings& settings);

}  // namespace shortcode
