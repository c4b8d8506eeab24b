// Finding a row by one of the table's unique keys, with the caller's rights.
#pragma once

#include "pg/store/read/former_codes.h"
#include "pg/store/table/liveness.h"

namespace shortcode {

struct Search {
  enum class By : uint8_t {
    code,
    url,      // among the rows that are reusable and live, and have no expiry
    any_url,  // among all the rows that are reusable
  };

  By by;
  Key key;
  Visibility visibility;
  // Whether to read the URL and the status too. The caller then needs rights on their columns.
  bool wants_link;

  [[nodiscard]] const UniqueKey& unique_key(const Table& table) const {
    return by == By::code ? table.code_key : table.reuse_key;
  }
};

struct FoundRow {
  Link link;
  bool has_url;
  Status status;  // live, unless the search wanted the link
};

// The row that `find` returns is in the current memory context, with whatever else the search
// allocated.
class Reader {
 public:
  Reader(const Table& table, QueryCache& queries) : table(table), queries(queries) {}

  std::optional<FoundRow> find(const Search& search);

  // Visits the row, if there is one, to read these columns. The values last only for the visit.
  void read(const Search& search, std::span<const Column> columns,
            FunctionRef<void(RowValues)> visit);

  const Table& table;
  QueryCache& queries;
  FormerCodes* history = nullptr;  // set if the space has former codes, and they can be read

 private:
  std::optional<bool> index_scan_is_safe_;
};

// Like any STABLE function, a lookup uses its statement's snapshot. This lets the rest of the
// statement find the rows that the extension has just stored or reused.
void make_inserts_visible_to_statement();

// For a lookup that found no row. If the statement's snapshot may lack such rows, or the table was
// rewritten after it was taken, this calls `look` with a newer one as the active snapshot.
void look_again_if_snapshot_lags(const Table& table, Oid history_table, const Key& key,
                                 FunctionRef<void()> look);

}  // namespace shortcode
