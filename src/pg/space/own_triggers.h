// Making and dropping the triggers that a space puts on its table, as the caller.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

enum class Triggers : uint8_t { as_settings_ask, none };

// Leaves alone those that are as wanted already.
void set_triggers(const Settings& settings, Oid table, Triggers wanted);

// The lock on the table that set_triggers would take, or NoLock.
LOCKMODE lock_to_set_triggers(const Settings& settings, Oid table, Triggers wanted);

}  // namespace shortcode
