// Making items from the rows of a file.
#pragma once

#include "pg/import/dates.h"
#include "pg/import/plan.h"
#include "pg/store/rows/item.h"

namespace shortcode {

// Where an item came from.
struct Source {
  int32_t line;
  bool kept_host;         // its code seems to start with a host
  std::string_view host;  // empty if the file does not say
};

struct FileLinks {
  std::span<Item> items;
  std::span<Source> sources;

  [[nodiscard]] const Source& source_of(const Item& item) const {
    return sources[&item - items.data()];
  }
};

// A row that cannot be read gives a refused item, which still has its code. A time with no zone is
// read in the space's, if it has one.
FileLinks read_links(const Plan& plan, const Table& table, const DateReader& dates);

}  // namespace shortcode
