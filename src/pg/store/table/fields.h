// A table's columns by name, and how to read their values from text.
#pragma once

#include "pg/store/rows/row.h"

namespace shortcode {

struct NamedField {
  std::string_view name;
  Field field;
  bool is_scalar;  // no domain, array, row or JSON
  Oid input_parameter;
  FmgrInfo input;

  // Converts the text with the type's input function.
  Datum read(std::string_view text);
};

// The fields last as long as the memory context that the cache was made in.
class FieldCache {
 public:
  // Refuses a name that is no column.
  NamedField& named(Oid table, std::string_view name);

 private:
  MemoryContext context_ = CurrentMemoryContext;
  List* fields_ = NIL;  // in order of name
};

}  // namespace shortcode
