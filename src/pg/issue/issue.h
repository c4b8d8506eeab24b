// The one pipeline behind every function that stores a row: validate, reuse, propose, store.
#pragma once

#include "pg/issue/refusals.h"
#include "pg/space/space.h"

namespace shortcode {

// Each item comes with its URL as typed, its alias if it has one, and its row. `first_element` is
// the first item's position in the caller's array, for messages, or 0 if there is no array.
void issue(Space& space, std::span<Item> batch, OnError on_error = OnError::raise,
           size_t first_element = 0);

// Opens the space for writing. While `work` runs, no default, check or trigger can alter its table.
void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work);

// Each chunk costs a subtransaction and a pass over the index, so large chunks are faster. For
// links, half the size proved just as fast, and needs half the memory.
constexpr size_t kCodesPerChunk = 1U << 20U;
constexpr size_t kLinksPerChunk = 1U << 19U;

// Fills in the next item, and returns the number of bytes that it allocated.
using ItemSource = FunctionRef<size_t(Item&)>;

// Like with_space_for_rows, but it first waits for the table's bulk turn.
void with_bulk_turn(std::string_view name, size_t count, FunctionRef<void(Space&)> work);

// Stores a batch whose rows depend on each other, and so cannot be split into chunks.
void issue_in_turn(Space& space, std::span<Item> batch, OnError on_error, size_t first_element = 0);

// Visits the items in the source's order.
void issue_in_chunks(Space& space, size_t count, size_t rows_per_chunk, ItemSource source,
                     FunctionRef<void(const Item&)> visit);

void check_alias(const Space& space, std::string_view alias);

// Gives a code to every row that has none. `may_commit` says that the call is a procedure's,
// outside a transaction block.
void backfill(std::string_view space, size_t batch_size, bool may_commit);

// Makes items from JSON objects whose keys are column names. The items point into the JSON, and
// into the memory context that the reader was made in.
class JsonRowReader {
 public:
  explicit JsonRowReader(Space& space) : space_(space) {}

  // Refuses a key that is no column. Values are converted as by jsonb_to_record.
  void read(JsonbValue object, Item& item);

 private:
  struct Converter;
  Converter& converter_for(const NamedField& column);

  Space& space_;
  MemoryContext context_ = CurrentMemoryContext;
  RowKeeper rows_;
  std::span<Converter*> converters_;  // by column number
};

}  // namespace shortcode
