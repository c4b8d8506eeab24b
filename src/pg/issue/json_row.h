// Making items from JSON objects whose keys are column names.
#pragma once

#include "pg/space/space.h"
#include "pg/support/text.h"

namespace shortcode {

// The items point into the JSON, and into the memory context that the reader was made in.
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
