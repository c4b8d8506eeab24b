// Which mirror, if any, may stand in for a space that the registry lacks.
#pragma once

#include "pg/settings/mirror.h"
#include "pg/store/table/column.h"

namespace shortcode {

struct NameClaim {
  Mirror mirror;
  CodeColumn code_column;
};

// Raises an error if two tables claim the name.
std::optional<NameClaim> find_claim(std::string_view name);

// The table whose owner decides where calls go that name no space.
Oid guardian_of_built_in_name();

// The built-in space can be replaced only while its table is empty.
bool is_built_in_table_empty();

}  // namespace shortcode
