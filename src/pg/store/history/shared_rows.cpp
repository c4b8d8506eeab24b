#include "pg/store/history/shared_rows.h"

#include "core/ascii.h"
#include "pg/store/read/probe.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

enum SharedColumn : AttrNumber {
  kSpace = 1,
  kScope,
  kFolded,
  kCode,
  kMovedTo,
  kRetiredAt,
  kByDeletion,
  kIsRevoked,
  kTag
};
constexpr std::array<Oid, 9> kSharedTypes = {TEXTOID,        TEXTOID, TEXTOID, TEXTOID, TEXTOID,
                                             TIMESTAMPTZOID, BOOLOID, BOOLOID, INT8OID};
constexpr std::array<AttrNumber, 5> kByFolded = {kTag, kSpace, kScope, kFolded, kCode};
constexpr std::array<AttrNumber, 3> kByMovedTo = {kSpace, kScope, kMovedTo};

// Every insert looks at the history, so its shape is checked only once after each change to it.
struct CheckedShape {
  Oid table;
  Oid by_folded;
  Oid by_moved_to;
  bool is_current;
  uint64_t changes;
};
CheckedShape checked_shape{};

void note_change_of_history(Datum /*unused*/, Oid relation) {
  if (OidIsValid(relation) && relation != checked_shape.table) return;
  checked_shape.is_current = false;
  ++checked_shape.changes;
}

Relation open_history(LOCKMODE mode) {
  if (checked_shape.is_current) LockRelationOid(checked_shape.table, mode);
  if (checked_shape.is_current) return table_open(checked_shape.table, NoLock);

  static bool is_watching = false;
  if (!std::exchange(is_watching, true)) CacheRegisterRelcacheCallback(note_change_of_history, 0);
  Relation table = open_own_table("_history", mode);
  if (table->rd_att->natts != std::ssize(kSharedTypes)) report_damaged(table);
  for (int i = 0; i < std::ssize(kSharedTypes); ++i) require_own_column(table, i, kSharedTypes[i]);
  checked_shape.table = RelationGetRelid(table);
  const uint64_t changes = checked_shape.changes;
  checked_shape.by_folded = own_index(table, kByFolded, kByMovedTo);
  checked_shape.by_moved_to = own_index(table, kByMovedTo, kByMovedTo);
  checked_shape.is_current = checked_shape.changes == changes;
  return table;
}

SharedRow read_shared_row(const IndexScan& scan) {
  const auto text_in = [&](AttrNumber column) {
    const NullableDatum value = scan.column(column);
    return value.isnull ? "" : view_of(value.value);
  };
  return {text_in(kScope),
          text_in(kFolded),
          text_in(kCode),
          text_in(kMovedTo),
          DatumGetTimestampTz(scan.column(kRetiredAt).value),
          DatumGetBool(scan.column(kByDeletion).value),
          DatumGetBool(scan.column(kIsRevoked).value),
          scan.writer(),
          scan.row_id()};
}

// FNV-1a, over the ASCII characters.
uint32_t hash_ascii(std::string_view text, uint32_t hash = 2'166'136'261) {
  for (const char c : text) {
    if (!IS_HIGHBIT_SET(c)) hash = (hash ^ to_byte(c)) * 16'777'619;
  }
  return hash;
}

int64_t first_tag_of(std::string_view space) {
  return static_cast<int64_t>(uint64_t{hash_ascii(space)} << 32U);
}

// The scan keys for the start of an index's key.
class StartKeys {
 public:
  void add_tags_of(std::string_view space) {
    add(1, BTGreaterEqualStrategyNumber, F_INT8GE, Int64GetDatum(first_tag_of(space)));
    add(1, BTLessEqualStrategyNumber, F_INT8LE, Int64GetDatum(first_tag_of(space) + UINT32_MAX));
  }

  void add_tag(int64_t tag) { add(1, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(tag)); }

  void add_text(std::string_view text) {
    add(count_ == 0 ? 1 : keys_[count_ - 1].sk_attno + 1, BTEqualStrategyNumber, F_TEXTEQ,
        text_of(text));
  }

  std::span<ScanKeyData> keys() { return std::span(keys_).first(count_); }

  void free_texts() {
    for (const ScanKeyData& key : keys()) {
      if (key.sk_func.fn_oid == F_TEXTEQ) pfree(DatumGetPointer(key.sk_argument));
    }
  }

 private:
  void add(int column, StrategyNumber strategy, Oid function, Datum value) {
    ScanKeyInit(&keys_[count_++], static_cast<AttrNumber>(column), strategy, function, value);
  }

  std::array<ScanKeyData, 4> keys_;
  size_t count_ = 0;
};

}  // namespace

int64_t history_tag(std::string_view space, std::string_view scope, std::string_view folded) {
  return first_tag_of(space) + hash_ascii(folded, hash_ascii(scope));
}

SharedRows::SharedRows(std::string_view space, LOCKMODE mode)
    : space_(space), table_(open_history(mode)) {}

bool SharedRows::scan(By by, Start start, Snapshot snapshot, Visit visit) const {
  StartKeys keys;
  if (by == By::folded && start.size() == 2) {
    keys.add_tag(history_tag(space_, start.begin()[0], start.begin()[1]));
  } else if (by == By::folded) {
    keys.add_tags_of(space_);
  }
  keys.add_text(space_);
  for (const std::string_view text : start) keys.add_text(text);

  IndexScan scan(table_, by == By::folded ? checked_shape.by_folded : checked_shape.by_moved_to,
                 snapshot, keys.keys().size());
  scan.seek(keys.keys());
  bool is_stopped = false;
  while (!is_stopped && scan.next()) is_stopped = visit(read_shared_row(scan));
  scan.end(true);
  keys.free_texts();
  return is_stopped;
}

std::optional<std::span<const int64_t>> SharedRows::list_tags(size_t most) const {
  // allocate would zero the whole array, though most calls fill only its start.
  auto* tags = static_cast<int64_t*>(palloc(most * sizeof(int64_t)));
  size_t count = 0;
  const int64_t first = first_tag_of(space_);
  IndexScan scan(table_, checked_shape.by_folded, SnapshotAny, 1);
  bool is_whole = scan.seek_keys_from(Int64GetDatum(first));
  for (std::optional<Datum> tag; is_whole && (tag = scan.next_key());) {
    if (DatumGetInt64(*tag) > first + UINT32_MAX) break;
    is_whole = count < most;
    if (is_whole) tags[count++] = DatumGetInt64(*tag);
  }
  scan.end(true);
  return is_whole ? std::optional(std::span(tags, count)) : std::nullopt;
}

void SharedRows::insert(const SharedRow& row) const {
  with_scratch_memory([&] {
    std::array<Datum, kSharedTypes.size()> values = {
        text_of(space_),
        text_of(row.scope),
        text_of(row.folded),
        text_of(row.code),
        text_of(row.moved_to),
        TimestampTzGetDatum(row.retired_at),
        BoolGetDatum(row.by_deletion),
        BoolGetDatum(row.is_revoked),
        Int64GetDatum(history_tag(space_, row.scope, row.folded))};
    std::array<bool, kSharedTypes.size()> nulls{};
    nulls[kMovedTo - 1] = row.moved_to.empty();
    HeapTuple tuple = heap_form_tuple(table_->rd_att, values.data(), nulls.data());
    simple_heap_insert(table_, tuple);

    // The executor would evaluate the partial index's condition, which the database's owner could
    // have replaced with any code.
    for_each_index(table_, [&](Relation index) {
      if (!index->rd_index->indisready || (is_partial(index) && row.moved_to.empty())) return;
      std::array<Datum, INDEX_MAX_KEYS> key;
      std::array<bool, INDEX_MAX_KEYS> key_nulls;
      for (int i = 0; i < index->rd_index->indnatts; ++i) {
        const AttrNumber column = index->rd_index->indkey.values[i];
        key[i] = values[column - 1];
        key_nulls[i] = nulls[column - 1];
      }
      index_insert(index, key.data(), key_nulls.data(), &tuple->t_self, table_,
                   index->rd_index->indisunique ? UNIQUE_CHECK_YES : UNIQUE_CHECK_NO, false,
                   nullptr);
    });
    tell_repack_of_insert(table_, tuple);
  });
}

// A row is changed by deleting it and inserting another. So if somebody else has deleted a row
// first, the search is repeated, to find what they put in its place.
bool SharedRows::take(By by, Start start, Visit passes,
                      FunctionRef<void(const SharedRow&)> visit) const {
  bool has_taken = false;
  for (bool has_lost = true; std::exchange(has_lost, false);) {
    scan(by, start, SnapshotSelf, [&](const SharedRow& row) {
      if (!passes(row)) return false;
      // A command cannot delete a row that it has inserted.
      if (TransactionIdIsCurrentTransactionId(row.written_by)) CommandCounterIncrement();
      const bool is_deleted = try_to_delete(table_, row.id, true);
      has_lost |= !is_deleted;
      has_taken |= is_deleted;
      if (is_deleted) {
        tell_repack_of_delete(table_, row.id);
        visit(row);
      }
      return false;
    });
  }
  return has_taken;
}

void SharedRows::clear() const {
  take(By::folded, {}, [](const SharedRow&) { return true; });
}

double SharedRows::estimate_rows_of_all_spaces() const {
  return estimate_rows(RelationGetRelid(table_));
}

std::string_view fold_for_history(std::string_view code, Oid collation) {
  const std::string_view folded = in_lower_case(code);
  const bool is_ascii = std::ranges::none_of(code, [](char c) { return IS_HIGHBIT_SET(c); });
  if (is_ascii || !OidIsValid(collation)) return folded;
  return view_of(DirectFunctionCall1Coll(lower, collation, text_of(folded)));
}

}  // namespace shortcode
