// Finding a row by one of the table's unique keys, with the caller's rights.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

struct Store;

struct Search {
  enum class By : uint8_t {
    code,
    url,      // among the rows that are reusable and have no expiry
    any_url,  // the same, with or without one
  };

  By by;
  Key key;
  Visibility visibility;
  bool wants_link;  // the URL and the expiry too, which need their own rights

  [[nodiscard]] const UniqueKey& unique_key(const Table& table) const {
    return by == By::code ? table.code_key : table.reuse_key;
  }
};

struct FoundRow {
  Link link;
  bool has_url;
  bool has_expired;
};

// The row is in the current memory context, with whatever else the search allocated.
using Reader = std::optional<FoundRow> (*)(Store&, const Search&);

// Whether an index scan reads just what a query would.
bool index_scan_is_safe(const Table& table);

std::optional<FoundRow> read_by_index(Store& store, const Search& search);
std::optional<FoundRow> read_by_query(Store& store, const Search& search);

}  // namespace shortcode
