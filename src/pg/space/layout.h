// All that inserting into a bare table involves: defaults, NOT NULL, and B-trees on its columns.
#pragma once

#include "pg/space/table.h"

namespace shortcode {

struct Layout {
  std::span<Expr*> defaults;  // by column; nullptr for none
  std::span<Oid> index_ids;   // less the reuse index, which has only reusable rows
  std::span<IndexInfo*> indexes;
};

inline const Const* as_constant(const Expr* expression) {
  const bool is_constant = expression != nullptr && IsA(expression, Const);
  return is_constant ? reinterpret_cast<const Const*>(expression) : nullptr;
}

// Nothing for a table with anything more, such as a trigger, a check or a domain.
std::optional<Layout> find_bare_layout(const Table& table);

}  // namespace shortcode
