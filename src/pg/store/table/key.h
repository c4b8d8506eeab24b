// The values by which a row is looked up, as keys of an index scan or as a condition in SQL.
#pragma once

#include "pg/store/table/table.h"
#include "pg/support/index_scan.h"
#include "pg/support/query.h"

namespace shortcode {

struct Key {
  std::string_view code{};
  std::string_view url{};
  const Row* row = &kEmptyRow;  // a tenant column that it lacks takes its default

  static Key of(const Item& item) { return {item.code, item.url, item.row}; }
};

// A row that has nothing but that scope, if the table has scopes.
const Row& row_of_scope(const Table& table, NullableDatum scope);

// Whether both rows are sure to be in one scope.
bool have_same_scope(const Table& table, const Row& a, const Row& b);

// Rows in the same scope have the same hash, unless one leaves its scope to a default that varies.
uint32_t hash_of_scope(const Table& table, const Row& row);

// Reorders the items, and visits those of each scope together.
void for_each_scope(const Table& table, Items items, FunctionRef<void(Items)> visit);

// These allocate in the current memory context.

// The value that the row has, or will get, in that column.
NullableDatum value_in_row(const Table& table, const Row& row, const Column& column);

// Adds the column's default to a row that has no value for it, so that it is evaluated only once.
const Row& with_value_for(const Table& table, const Row& row, const Column& column);

NullableDatum value_of(const Table& table, const KeyPart& part, const Key& key);

void seek_key(IndexScan& scan, const Table& table, const UniqueKey& unique, const Key& key);

// Returns the SQL condition, and fills in one parameter for each part of the key, starting at $1.
const char* write_condition(const Table& table, const UniqueKey& unique, const Key& key,
                            std::span<Parameter> parameters);

// The condition under which a row holds its code: that of a partial index, or else true.
const char* write_held_condition(const Table& table);

// The part's column or expression, as its index has it.
const char* write_operand(const Table& table, const KeyPart& part);

const char* write_equality(const Table& table, const KeyPart& part, const char* value);

// Sorts the items by code, so that consecutive inserts touch the same index pages. The codes are
// already chosen, so sorting does not give similar codes to neighbours in the input. An item that
// repeats an earlier item's code is marked clashed.
void sort_and_mark_repeats(const Table& table, Items items);

}  // namespace shortcode
