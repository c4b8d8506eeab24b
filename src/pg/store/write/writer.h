// Inserting items into a space's table, with the caller's rights.
#pragma once

#include "pg/store/read/reader.h"
#include "pg/store/table/fast_path.h"

namespace shortcode {

// What the triggers, rules, indexes and defaults of a table and its partitions mean for an insert.
struct WriteTraits {
  // The executor's steps alone would not do all that an INSERT does.
  bool needs_statement = false;

  // A rule or a BEFORE trigger may change a code. Only a statement of one row then shows which row
  // got which code.
  bool may_change_codes = false;

  // A volatile default or check may read the table, and must see the rows before its own.
  bool runs_volatile_code = false;

  // Whether the fast path can skip a row with no side effect to undo, and with no risk that the
  // clash violates another constraint first.
  bool skips_freely = true;

  bool takes_on_conflict = false;
  bool has_guard = false;
  // A trigger refuses a former code, once its row is in the index. Two spaces can share a column.
  bool has_own_history = false;
  bool has_others_history = false;
  bool has_deferrable_trigger = false;
  bool has_deferrable_index = false;
  bool has_deferrable_code_index = false;
  // Whether a unique index is invalid or still being built. ON CONFLICT (columns) would ignore it.
  bool has_unfinished_index = false;
};

WriteTraits write_traits_of(const Table& table);

// The casts and defaults by which the fast path fills in each column of a row. They are cached in
// the memory context that this object was made in.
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

// Which conflicts leave a row out, instead of raising a unique violation.
enum class OnConflict : uint8_t { raise, skip_url, skip_code_or_url };

class Writer {
 public:
  // The writer lives in the current memory context.
  explicit Writer(const Reader& reader)
      : table(reader.table),
        traits(write_traits_of(table)),
        queries(reader.queries),
        history(reader.history) {}

  // Marks the items that went in as assigned. All the items have the same shape.
  void insert(Items items, OnConflict on_conflict);

  // Unlike a statement, the fast path never waits for an uncommitted row with a generated code.
  [[nodiscard]] bool takes_fast_path() const {
    return !traits.needs_statement && fast_path_is_allowed(table.id, ACL_SELECT | ACL_INSERT);
  }

  // Returns the widest kind of skip that an insert of this item can use at the current isolation
  // level.
  [[nodiscard]] OnConflict best_skip(const Item& item) const;

  // Whether ON CONFLICT can name the code's index by its columns. Citus would drop a COLLATE clause
  // there.
  [[nodiscard]] bool can_name_code_index() const {
    return table.code_key.is_indexed() && table.code_key.condition == NIL &&
           !traits.has_deferrable_code_index && !table.is_remote;
  }

  // The columns that an item gives values to, and those values, in the same order.
  [[nodiscard]] std::span<const Field> fields_of(const Item& item) const;
  void fill_values(const Item& item, std::span<NullableDatum> values) const;

  const Table& table;
  const WriteTraits traits;
  QueryCache& queries;
  FormerCodes* history;
  ColumnExpressions expressions;
};

// Rows are held in memory until they are written together, so large ones go in smaller steps.
constexpr size_t kBytesAtOnce = 2U << 20U;

// The two ways in which Writer::insert stores rows.
void insert_on_fast_path(Writer& writer, std::span<const Field> fields, Items items,
                         OnConflict on_conflict);
void insert_by_statement(Writer& writer, std::span<const Field> fields, Items items,
                         OnConflict on_conflict);

}  // namespace shortcode
