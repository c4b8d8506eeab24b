// Finding a row by one of the table's unique keys, with the caller's rights.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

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

// A row that it finds is in the current memory context, with whatever else the search allocated.
class Reader {
 public:
  Reader(const Table& table, QueryCache& queries) : table(table), queries(queries) {}

  std::optional<FoundRow> find(const Search& search);

  const Table& table;
  QueryCache& queries;

 private:
  std::optional<bool> index_scan_is_safe_;
};

}  // namespace shortcode
