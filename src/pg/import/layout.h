// Finding how a file is laid out: whether it is CSV at all, its separator, and its header.
#pragma once

#include "pg/import/mappings.h"
#include "pg/import/sheet.h"

namespace shortcode {

// If it cannot tell which column is which, it raises an error that lists the columns.
Sheet find_layout(std::string_view file, const Table& table, const Mappings& mappings);

}  // namespace shortcode
