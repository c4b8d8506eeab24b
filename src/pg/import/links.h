// Making items from the rows of a file.
#pragma once

#include "pg/import/dates.h"
#include "pg/import/plan.h"
#include "pg/store/rows/item.h"

namespace shortcode {

// Where an item came from.
struct Source {
  // Why its code may not be what the file meant.
  enum class Doubt : uint8_t { none, lost_query, kept_host };

  int32_t line;
  Doubt doubt;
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
FileLinks read_links(const Plan& plan, const Table& table, const DateReader& dates);

}  // namespace shortcode
