// The table shortcode._settings, as any installed version of the SQL has it.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

// These see the latest committed rows, at any isolation level. The built-in space has no row until
// it is altered: if the install script added one, restoring a dump would add a second.
std::optional<Settings> find_settings(std::string_view name);
void for_each_settings(FunctionRef<void(const Settings&)> visit);

// The caller holds the lock on the name.
void save_settings(const Settings& settings);
void delete_settings(std::string_view name);

// Until ALTER EXTENSION UPDATE, a database of an earlier release can use its spaces but not save
// them.
bool is_extension_updated();
void require_updated_extension();

Oid settings_table();

}  // namespace shortcode
