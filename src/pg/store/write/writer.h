// Inserting items into a space's table, with the caller's rights.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/store/table/table.h"
#include "pg/support/function_ref.h"

namespace shortcode {

struct Store;

// Which conflicts leave a row out, instead of raising a unique violation.
enum class Skip : uint8_t {
  nothing,
  same_url,     // of reusable rows
  any_of_ours,  // of a code or a URL, so the insert needs no subtransaction
};

class Writer {
 public:
  // Settles the items that went in. They all have the same shape.
  virtual void insert(Items items, Skip skip) = 0;

  // The most that can be skipped for such an item, at this isolation level.
  [[nodiscard]] virtual Skip best_skip(const Item& item) const = 0;

  // Whether skipping such an item costs less than a subtransaction, and leaves nothing to undo.
  [[nodiscard]] virtual bool skips_freely(const Item& /*item*/) { return false; }

  // Whether an insert waits for an uncommitted row that has a generated code.
  [[nodiscard]] virtual bool waits_for_codes() const = 0;

 protected:
  ~Writer() = default;
};

// Whether the executor's steps, run with no plan, do all that an INSERT would.
bool heap_insert_is_safe(const Table& table);

// Both live in the current memory context.
Writer& make_heap_writer(Store& store);
Writer& make_query_writer(Store& store);

// Whether one INSERT can take both.
bool have_same_shape(const Item& a, const Item& b);
void for_each_shape(Items items, FunctionRef<void(Items)> visit);

// The columns that an item gives values to, and those values, in the same order.
std::span<const Field> fields_of(const Table& table, const Item& item);
void fill_values(const Table& table, const Item& item, std::span<NullableDatum> values);

}  // namespace shortcode
