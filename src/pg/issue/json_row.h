// Making items from JSON objects whose keys are column names.
#pragma once

#include "pg/space/space.h"
#include "pg/support/json.h"

namespace shortcode {

// The items point into the JSON, and into the memory context that this was made in.
class JsonRowReader {
 public:
  explicit JsonRowReader(Space& space) : space_(space) {}

  // Refuses a key that is no column. Values are converted as by jsonb_to_record.
  void read(JsonbValue object, Item& item);

 private:
  struct Converter;
  Converter& converter_for(std::span<const Field> fields);

  Space& space_;
  MemoryContext context_ = CurrentMemoryContext;
  ShapeList shapes_;
  ShapeList converted_shapes_;
  List* converters_ = NIL;  // one for each of those
};

}  // namespace shortcode
