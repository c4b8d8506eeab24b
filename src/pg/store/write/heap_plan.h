// How the values of an item become a whole row of the table: casts, defaults and rights.
#pragma once

#include "pg/store/rows/row.h"
#include "pg/support/executor.h"

struct CachedExpression;

namespace shortcode {

struct HeapInsertPlan {
  std::span<const Field> fields;
  TableAccess access;

  // For each column, the field that it is given, or -1.
  std::span<const int> sources;

  // A list with each column's expression, in which a CaseTestExpr stands for its field.
  CachedExpression* expressions;

  // A volatile default or check may read the table, as next_code does, and must see the rows before
  // its own.
  bool needs_one_row_at_a_time;

  [[nodiscard]] bool is_valid() const;
  [[nodiscard]] Expr* expression_of(int position) const;
};

// It lives in the current memory context. nullptr if a column takes no values, being generated.
HeapInsertPlan* plan_heap_insert(Oid table, std::span<const Field> fields);

}  // namespace shortcode
