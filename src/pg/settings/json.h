// Settings as the JSON object that define_space takes and the view shortcode.spaces shows.
#pragma once

#include "pg/settings/settings.h"
#include "pg/support/json.h"

namespace shortcode {

// Refuses an unknown key, and a value of the wrong kind.
Changes changes_from_json(Datum json);

// Leaves out secrets, and settings that are unset.
Datum json_of(const Settings& settings);

// The same two conversions for a mirror, which holds neither the space's table and column nor its
// key.
const char* mirrored_json_of(const Settings& settings);
void read_mirrored_json(JsonbContainer* object, Settings& settings);

// And the same two for the settings that have no column in the registry.
Datum registered_json_of(const Settings& settings);
void read_registered_json(JsonbContainer* object, Settings& settings);

}  // namespace shortcode
