// Former codes in shortcode._history.
#include <bit>

#include "pg/store/history/history.h"
#include "pg/store/history/shared_rows.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using SharedBy = SharedRows::By;

// A search for one code costs as much as listing about twice this many tags.
constexpr size_t kTagsPerSearch = 16;
constexpr size_t kMostTags = 2U << 20U;
constexpr size_t kItemsWorthAList = 200;

// Sorted tags, behind a filter that spares most codes the binary search.
class TagSet {
 public:
  explicit TagSet(std::span<const int64_t> tags)
      : tags_(tags), filter_(allocate<uint32_t>(std::bit_ceil(tags.size()))) {
    for (const int64_t tag : tags) word_of(tag) |= bit_of(tag);
  }

  [[nodiscard]] bool has(int64_t tag) const {
    return (word_of(tag) & bit_of(tag)) != 0 && std::ranges::binary_search(tags_, tag);
  }

 private:
  [[nodiscard]] uint32_t& word_of(uint64_t tag) const {
    return filter_[(tag / 32) & (filter_.size() - 1)];
  }
  static uint32_t bit_of(uint64_t tag) { return 1U << (tag % 32); }

  std::span<const int64_t> tags_;
  std::span<uint32_t> filter_;
};

bool is_own_deletion(const SharedRow& row) {
  return row.by_deletion && TransactionIdIsCurrentTransactionId(row.written_by);
}

class SharedTable final : public FormerCodes {
 public:
  explicit SharedTable(const Table& table) : table_(table) {}

  std::optional<HistoryEntry> find(const Key& key, Visibility visibility) override {
    std::optional<HistoryEntry> found;
    read([&](const SharedRows& rows) {
      Snapshot snapshot = visibility == Visibility::active ? GetActiveSnapshot() : SnapshotSelf;
      search(rows, key, snapshot, [&](const SharedRow& row) {
        found = {{.code = copy_of(row.code), .row = key.row},
                 copy_of(row.moved_to),
                 row.retired_at,
                 is_own_deletion(row),
                 row.is_revoked};
      });
    });
    return found;
  }

  bool has(const Key& key) override { return find(key, Visibility::latest).has_value(); }

  Items narrow(Items items) override {
    if (items.size() < kItemsWorthAList) return items;
    const Items doubtful = copy_of<Item*>(items);
    size_t count = items.size();
    with_scratch_memory([&] {
      const auto tags =
          with_shared_rows(table_.space, AccessShareLock, [&](const SharedRows& rows) {
            return rows.list_tags(std::min(items.size() * kTagsPerSearch, kMostTags));
          });
      if (!tags) return;
      const TagSet present(*tags);
      count = 0;
      for_each_chunk(items, kItemsWorthAList, [&](Items step) {
        // The items are in the order of codes and not of addresses, so each would miss the cache.
        for (const Item* item : step) __builtin_prefetch(item->code.data());
        with_scratch_memory([&] {
          for (Item* item : step) {
            if (present.has(history_tag(table_.space, scope_of(Key::of(*item)), fold(item->code))))
              doubtful[count++] = item;
          }
        });
      });
    });
    return doubtful.first(count);
  }

  void mark_taken(Items items, TransactionId& holder) override {
    SnapshotData dirty;
    InitDirtySnapshot(dirty);
    read([&](const SharedRows& rows) {
      for (Item* item : items) {
        search(rows, Key::of(*item), &dirty, [&](const SharedRow& row) {
          const TransactionId writer = open_writer_of(dirty);
          // The history's trigger decides whether such an alias may come back.
          if (item->origin == Item::Origin::alias && is_own_deletion(row)) return;
          if (TransactionIdIsValid(writer) && item->origin != Item::Origin::generated) return;
          if (TransactionIdIsValid(writer)) holder = writer;
          item->state = Item::State::clashed;
        });
      }
    });
  }

  void for_each(Which which, FunctionRef<void(const HistoryEntry&)> visit) override {
    CommandCounterIncrement();
    Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
    read([&](const SharedRows& rows) {
      const SharedBy by = which == Which::all ? SharedBy::folded : SharedBy::moved_to;
      rows.scan(by, {}, snapshot, [&](const SharedRow& row) {
        with_scratch_memory([&] {
          if (const Row* in_scope = row_in(row.scope))
            visit({{.code = row.code, .row = in_scope},
                   row.moved_to,
                   row.retired_at,
                   false,
                   row.is_revoked});
        });
        return false;
      });
    });
    UnregisterSnapshot(snapshot);
  }

  bool is_empty() override {
    return !with_shared_rows(table_.space, AccessShareLock, [](const SharedRows& rows) {
      return rows.scan(SharedBy::folded, {}, SnapshotSelf, [](const SharedRow&) { return true; });
    });
  }

  double estimate_count(double few) override {
    double count = 0;
    read([&](const SharedRows& rows) {
      if (rows.estimate_rows_of_all_spaces() <= few) return;
      rows.scan(SharedBy::folded, {}, SnapshotSelf, [&](const SharedRow&) {
        ++count;
        return false;
      });
    });
    return count;
  }

  void add(const HistoryEntry& entry) override {
    write([&](const SharedRows& rows) {
      rows.insert({scope_of(entry.key), fold(entry.key.code), entry.key.code, entry.moved_to,
                   entry.retired_at, entry.is_own_deletion, entry.is_revoked});
    });
  }

  void remove(const Key& key) override {
    write([&](const SharedRows& rows) {
      rows.take(SharedBy::folded, {scope_of(key), fold(key.code)},
                [&](const SharedRow& row) { return is_entry_of(key, row); });
    });
  }

  void redirect(const Key& key, std::string_view moved_to) override {
    write([&](const SharedRows& rows) {
      rows.take(
          SharedBy::moved_to, {scope_of(key), key.code},
          [&](const SharedRow& row) { return row.moved_to != moved_to; },
          [&](SharedRow row) {
            row.moved_to = moved_to;
            if (moved_to == kNoSuccessor) row.retired_at = GetCurrentTransactionStartTimestamp();
            rows.insert(row);
          });
    });
  }

  // Test suites rely on TRUNCATE to start afresh.
  void note_truncation() override {
    write([](const SharedRows& rows) { rows.clear(); });
  }

  const char* statement_to_free(const HistoryEntry& entry) override {
    const auto literal = [](std::string_view text) {
      return quote_literal_cstr(copy_of(text).data());
    };
    const std::string_view scope = scope_of(entry.key);
    return psprintf("DELETE FROM shortcode.history WHERE space = %s%s AND code = %s;",
                    literal(table_.space),
                    !table_.scope       ? ""
                    : scope == kNoScope ? " AND scope IS NULL"
                                        : psprintf(" AND scope = %s", literal(scope.substr(1))),
                    literal(entry.key.code));
  }

 private:
  void read(FunctionRef<void(const SharedRows&)> use) const {
    with_shared_rows(table_.space, AccessShareLock, use);
  }

  void write(FunctionRef<void(const SharedRows&)> use) const {
    with_shared_rows(table_.space, RowExclusiveLock, use);
  }

  void search(const SharedRows& rows, const Key& key, Snapshot snapshot,
              FunctionRef<void(const SharedRow&)> visit) const {
    rows.scan(SharedBy::folded, {scope_of(key), fold(key.code)}, snapshot,
              [&](const SharedRow& row) {
                const bool is_found = is_entry_of(key, row);
                if (is_found) visit(row);
                return is_found;
              });
  }

  [[nodiscard]] bool is_entry_of(const Key& key, const SharedRow& row) const {
    return !table_.heeds_case || row.code == key.code;
  }

  [[nodiscard]] std::string_view fold(std::string_view code) const {
    if (table_.heeds_case || !table_.has_text_codes()) return fold_for_history(code, InvalidOid);
    const KeyPart& part = table_.code_key.part_for(KeyPart::Role::code);
    return fold_for_history(code, table_.is_lowered ? part.lowering : part.collation);
  }

  [[nodiscard]] std::string_view scope_of(const Key& key) const {
    return stored_scope_of(table_, *key.row);
  }

  // Returns nullptr for a scope that no row of the table can have, which an earlier space of this
  // name may have left.
  [[nodiscard]] const Row* row_in(std::string_view scope) const {
    if (scope == kNoScope) return &row_of_scope(table_, kNull);
    const Row* row = nullptr;
    if (!table_.scope) return row;
    catch_error(is_fault_of_input, [&] {
      row = &row_of_scope(table_, present(call_type_input(table_.scope.type, -1, scope.substr(1))));
    });
    return row;
  }

  const Table& table_;
};

}  // namespace

FormerCodes& former_codes_in_shared_table(const Table& table) {
  return make<SharedTable>(table);
}

bool has_plain_scope(const Table& table) {
  const Column& scope = table.scope;
  if (scope.type == TEXTOID || scope.type == VARCHAROID)
    return get_collation_isdeterministic(scope.collation);
  return !scope || scope.type == INT2OID || scope.type == INT4OID || scope.type == INT8OID ||
         scope.type == UUIDOID;
}

std::string_view stored_scope_of(const Table& table, const Row& row) {
  const NullableDatum scope = table.scope ? value_in_row(table, row, table.scope) : kNull;
  if (scope.isnull) return kNoScope;
  return psprintf("%c%s", kScopeMark, call_type_output(table.scope.type, scope.value).data());
}

}  // namespace shortcode
