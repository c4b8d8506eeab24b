// The casts and defaults by which the fast path fills in each column of a row.
#pragma once

#include "pg/store/rows/row.h"

namespace shortcode {

class ColumnExpressions {
 public:
  // Keeps what it finds in the current memory context.
  explicit ColumnExpressions(Oid table);

  // False for a generated column.
  [[nodiscard]] bool takes_value(const Field& field) const {
    return columns_[field.number - 1].takes_value;
  }

  // Returns the planned expression for a column. That is the cast of the given field, in which a
  // CaseTestExpr stands for the value, or the column's default if `given` is nullptr.
  Expr* planned(Relation table, AttrNumber column, const Field* given);

 private:
  struct Kept {
    Field given{};
    Expr* planned = nullptr;
  };

  struct Entry {
    bool takes_value;
    Kept cast;
    Kept by_default;
  };

  MemoryContext context_ = CurrentMemoryContext;
  std::span<Entry> columns_;
};

}  // namespace shortcode
