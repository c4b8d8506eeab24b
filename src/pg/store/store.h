// A space's table, with the means to read and write it.
#pragma once

#include "pg/store/history/history.h"
#include "pg/store/write/writer.h"

namespace shortcode {

struct Store {
  Table table{};
  MemoryContext context = CurrentMemoryContext;
  QueryCache queries;
  FieldCache fields;
  Reader reader{table, queries};
  History history_table{};
  Writer* writer = nullptr;  // set once the space has been found fit for writing
};

}  // namespace shortcode
