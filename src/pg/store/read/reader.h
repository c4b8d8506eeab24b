// Finding a row by one of the table's unique keys, with the caller's rights, or a former code.
#pragma once

#include "pg/store/table/key.h"
#include "pg/store/table/liveness.h"

namespace shortcode {

// The value of `moved_to` for a code whose row is gone. It is stored as NULL.
constexpr std::string_view kNoSuccessor;

struct HistoryEntry {
  Key key;
  std::string_view moved_to;  // the exact spelling of the row's present code
  TimestampTz retired_at = GetCurrentTransactionStartTimestamp();
  bool is_own_deletion = false;  // this transaction deleted the row, which then had this code
  bool is_revoked = false;  // it was given up under "retire", so it never leads to its row again
};

// A space's former codes, wherever they are kept. Callers need no rights on them. Every Key here is
// a key of the space's table.
class FormerCodes {
 public:
  virtual std::optional<HistoryEntry> find(const Key& key, Visibility visibility) = 0;

  // Sees all committed entries, and this transaction's own.
  virtual bool has(const Key& key) = 0;

  // Leaves out items whose codes are surely not in the history, if that is quicker than a search
  // for each.
  virtual Items narrow(Items items) { return items; }

  // As mark_taken in probe.h does for the table.
  virtual void mark_taken(Items items, TransactionId& holder) = 0;

  // Visits the entries that are committed now, or only those that lead to a row. `visit` may change
  // the history, and what it allocates is freed.
  enum class Which : uint8_t { all, with_successor };
  virtual void for_each(Which which, FunctionRef<void(const HistoryEntry&)> visit) = 0;
  virtual bool is_empty() = 0;

  // A number of entries that is exact or estimated, or else is at most `few`.
  virtual double estimate_count(double few) = 0;

  virtual void add(const HistoryEntry& entry) = 0;
  virtual void remove(const Key& key) = 0;

  // Makes the former codes that lead to `key` lead to `moved_to` instead. If that is kNoSuccessor,
  // retired_at is reset, because a cooling-off period starts when a code stops leading anywhere.
  virtual void redirect(const Key& key, std::string_view moved_to) = 0;

  virtual void note_truncation() = 0;

  // The statement that frees the entry's code.
  virtual const char* statement_to_free(const HistoryEntry& entry) = 0;

 protected:
  ~FormerCodes() = default;
};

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
