// Which mirror, if any, may stand in for a space that the registry lacks.
#pragma once

#include "pg/settings/mirror.h"
#include "pg/store/table/column.h"

namespace shortcode {

struct NameClaim {
  Mirror mirror;
  CodeColumn code_column;
};

// Refuses to choose between two.
std::optional<NameClaim> find_claim(std::string_view name);

// Whether the built-in space may still give way.
bool is_built_in_table_empty();

}  // namespace shortcode
