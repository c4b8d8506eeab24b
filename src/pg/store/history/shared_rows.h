// The rows of shortcode._history, which holds the former codes of all spaces that have no
// history_table.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// The table's key cannot hold NULL. So no scope, or a NULL one, is stored as an empty text, and any
// other scope has a mark before its text.
constexpr std::string_view kNoScope = "";  // NOLINT(readability-redundant-string-init): not null
constexpr char kScopeMark = '=';

struct SharedRow {
  std::string_view scope;
  std::string_view folded;  // the code in lower case, whether or not the space ignores case
  std::string_view code;
  std::string_view moved_to;  // empty for NULL
  TimestampTz retired_at;
  bool by_deletion;  // the entry was made when a row with this code was deleted
  bool is_revoked;

  // Set when the row is read.
  TransactionId written_by = InvalidTransactionId;
  ItemPointerData id{};
};

// The first column of the table's key, which an index compares several times faster than text. Its
// upper half is a hash of the space, and its lower half one of the scope and the folded code. Dumps
// hold it, so it never changes, and it leaves out the bytes that depend on the encoding.
int64_t history_tag(std::string_view space, std::string_view scope, std::string_view folded);

// The rows of one space. They are searched by the start of a key, which is a scope and then a code.
class SharedRows {
 public:
  enum class By : uint8_t { folded, moved_to };
  using Start = std::initializer_list<std::string_view>;

  // Returns true to stop. The row lasts only for the call.
  using Visit = FunctionRef<bool(const SharedRow&)>;

  // The table stays locked until the transaction ends.
  SharedRows(std::string_view space, LOCKMODE mode);
  void close() { table_close(table_, NoLock); }

  // Returns whether `visit` stopped it.
  bool scan(By by, Start start, Snapshot snapshot, Visit visit) const;

  // The tags of all rows, visible or not, in order. Returns nothing if there are more than `most`.
  [[nodiscard]] std::optional<std::span<const int64_t>> list_tags(size_t most) const;

  void insert(const SharedRow& row) const;

  // Deletes the committed rows that pass the test, and visits each. It waits for others who are
  // changing them. Returns whether it deleted any.
  bool take(
      By by, Start start, Visit passes,
      FunctionRef<void(const SharedRow&)> visit = [](const SharedRow&) {}) const;
  void clear() const;

  // By PostgreSQL's statistics.
  [[nodiscard]] double estimate_rows_of_all_spaces() const;

 private:
  std::string_view space_;
  Relation table_;
};

template <typename Use>
auto with_shared_rows(std::string_view space, LOCKMODE mode, Use use) {
  SharedRows rows(space, mode);
  if constexpr (std::is_void_v<decltype(use(rows))>) {
    use(rows);
    rows.close();
  } else {
    const auto result = use(rows);
    rows.close();
    return result;
  }
}

// Returns the code in lower case. Letters beyond ASCII are lowered by the collation, if one is
// given.
std::string_view fold_for_history(std::string_view code, Oid collation);

}  // namespace shortcode
