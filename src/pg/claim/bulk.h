// Inserting many links in one call.
#pragma once

#include "pg/claim/row.h"

namespace shortcode {

using LinkVisitor = FunctionRef<void(std::string_view url, std::string_view code)>;

// Checks every URL before it inserts any. Visits the links in the array's order.
void insert_many(Space& space, const Row& row, ArrayType* urls, LinkVisitor visit);

}  // namespace shortcode
