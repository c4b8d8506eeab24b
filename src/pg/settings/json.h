// Settings as a JSON object.
#pragma once

#include "pg/settings/settings.h"
#include "pg/support/text.h"

namespace shortcode {

enum class JsonForm {
  users,     // what define_space takes and the view shortcode.spaces shows
  mirror,    // holds neither the space's table and column nor its key
  registry,  // the settings that have no column in the registry
};

// Refuses an unknown key, and a value of the wrong kind.
Changes changes_from_json(Datum json);

// Notes an unknown key in `settings`.
void read_stored_json(JsonbContainer* object, JsonForm form, Settings& settings);

// These leave out secrets, and settings that are unset.
const char* json_text_of(const Settings& settings, JsonForm form);
Datum json_of(const Settings& settings, JsonForm form = JsonForm::users);

}  // namespace shortcode
