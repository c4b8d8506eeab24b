// Creating, changing and dropping spaces, which only a table's owner may do.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// Puts the settings that the caller named over those already there.
using ChangeSettings = FunctionRef<void(Settings&)>;

// With no target, makes a table.
void create_space(std::string_view name, Oid target, const char* code_column,
                  ChangeSettings change);
void alter_space(std::string_view name, ChangeSettings change);
void drop_space(std::string_view name);
void resync_space(std::string_view name);

void require_owner(Oid table);

}  // namespace shortcode
