// Making items from the rows of a file.
#pragma once

#include "pg/import/header.h"
#include "pg/store/rows/item.h"

namespace shortcode {

// Where an item came from.
struct Source {
  int64_t line;
  std::string_view host;  // empty if the file does not say
};

struct FileLinks {
  std::span<Item> items;
  std::span<Source> sources;

  [[nodiscard]] const Source& source_of(const Item& item) const {
    return sources[&item - items.data()];
  }
};

// A row that cannot be read gives a refused item, which still has its code.
FileLinks read_links(const Header& header, const Table& table, NullableDatum date_format);

}  // namespace shortcode
