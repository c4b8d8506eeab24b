// A space's table, with the ways to read and write it. Each is chosen once: by heap and index
// where that does all that a statement would, and otherwise by a query.
#pragma once

#include "pg/store/table/fields.h"
#include "pg/store/read/reader.h"
#include "pg/store/write/writer.h"
#include "pg/support/executor.h"

namespace shortcode {

struct Store {
  Table table{};
  MemoryContext context = CurrentMemoryContext;
  QueryCache queries;
  FieldCache fields;
  const TableAccess* read_access[2][2]{};  // for each kind of Search
  Reader read = nullptr;
  Writer* writer = nullptr;  // once the space has been found fit for writing

  // The table is locked.
  void open(CodeColumn code_column, const Settings& settings) {
    inspect_table(table, code_column, settings);
    read = index_scan_is_safe(table) ? read_by_index : read_by_query;
  }

  void open_for_writing() {
    writer = heap_insert_is_safe(table) ? &make_heap_writer(*this) : &make_query_writer(*this);
  }
};

}  // namespace shortcode
