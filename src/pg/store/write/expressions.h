// The casts and defaults by which the fast path fills in each column of a row.
#pragma once

#include "pg/store/rows/row.h"

namespace shortcode {

// The planned expressions are cached in the memory context that this object was made in.
class ColumnExpressions {
 public:
  // Returns the planned expression for a column. That is the cast of the given field, in which a
  // CaseTestExpr stands for the value, or the column's default if `given` is nullptr.
  Expr* planned(Relation table, AttrNumber column, const Field* given);

 private:
  struct Kept {
    Field given{};
    Expr* planned = nullptr;
  };

  MemoryContext context_ = CurrentMemoryContext;
  std::span<std::array<Kept, 2>> columns_;  // the default and the cast of each
};

}  // namespace shortcode
