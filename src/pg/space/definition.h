// Creating, changing and dropping spaces, which only a table's owner may do.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

enum class Expect { either, new_space, existing_space };

// Makes the space, or changes the settings that are named. With no target, a new one gets a table.
void define_space(std::string_view name, const Changes& changes, Expect expect);

void drop_space(std::string_view name);

// Makes the built-in table an ordinary one of that name, and keeps its space on it.
void move_links(const RangeVar* target);

void resync_space(std::string_view name);

// Adds a space that has only its mirror to the registry, and does nothing for any other. Any caller
// who may write can cause this.
void register_adopted_space(std::string_view name);

// Like resync_space, but it looks only at these codes, and needs no ownership of the table.
void take_in_imported_codes(std::string_view name,
                            FunctionRef<void(FunctionRef<void(std::string_view)>)> codes);

void require_owner(Oid table);

}  // namespace shortcode
