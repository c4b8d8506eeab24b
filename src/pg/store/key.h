// What a row is sought by, as keys of an index scan or as a condition in SQL.
#pragma once

#include "pg/store/item.h"
#include "pg/store/table.h"
#include "pg/support/query.h"

namespace shortcode {

struct Key {
  std::string_view code{};
  std::string_view url{};
  const Row* row = &kEmptyRow;  // a tenant column that it lacks takes its default

  static Key of(const Item& item) { return {item.code, item.url, item.row}; }
};

// Both allocate in the current memory context.

// Fills one scan key for each part.
void fill_scan_keys(const Table& table, const UniqueKey& unique, const Key& key,
                    std::span<ScanKeyData> scan_keys);

// Gives the condition, and fills one parameter for each part, from $1.
const char* write_condition(const Table& table, const UniqueKey& unique, const Key& key,
                            std::span<Parameter> parameters);

// The part's column or expression, as its index has it.
const char* write_operand(const KeyPart& part);

const char* write_equality(const KeyPart& part, const char* value);

}  // namespace shortcode
