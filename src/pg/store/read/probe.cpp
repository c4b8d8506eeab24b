#include "pg/store/read/probe.h"

#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// A probe allocates its keys, so a large batch is probed in steps.
constexpr size_t kItemsAtOnce = 1000;
constexpr size_t kItemsWorthAWalk = 16;

void probe_index(const Table& table, Relation relation, const UniqueKey& unique, Items items,
                 TransactionId& holder) {
  SnapshotData dirty;
  InitDirtySnapshot(dirty);
  IndexScan scan(relation, unique.index, &dirty, unique.parts.size());
  for (Item* item : items) {
    seek_key(scan, table, unique, Key::of(*item));
    if (!scan.next()) continue;
    const TransactionId writer = open_writer_of(dirty);
    if (TransactionIdIsValid(writer)) {
      if (item->origin != Item::Origin::generated) continue;
      // A speculative row may vanish long before its transaction ends, so any other writer is a
      // better one to wait for.
      if (dirty.speculativeToken == 0 || !TransactionIdIsValid(holder)) holder = writer;
    }
    item->state = Item::State::clashed;
  }
  scan.end();
}

void probe_locally(const Table& table, Items items, TransactionId& holder) {
  if (!table.is_partitioned && table.code_key.is_indexed()) {
    Relation relation = table_open(table.id, NoLock);
    probe_index(table, relation, table.code_key, items, holder);
    return table_close(relation, NoLock);
  }
  for (Item* item : items) {
    for_each_candidate_partition(table, Key::of(*item), [&](Relation part) {
      const UniqueKey unique = find_code_key(part, table);
      if (unique.is_indexed()) probe_index(table, part, unique, {&item, 1}, holder);
    });
  }
}

bool has_key(const Table& table, const Key& key, bool counts_updated_rows) {
  bool is_found = false;
  for_each_candidate_partition(table, key, [&](Relation part) {
    const UniqueKey unique = table.is_partitioned ? find_code_key(part, table) : table.code_key;
    if (!unique.is_indexed()) return;
    IndexScan scan(part, unique.index, SnapshotSelf, unique.parts.size());
    seek_key(scan, table, unique, key);
    is_found |= scan.next() && (counts_updated_rows || !scan.is_updated_row());
    scan.end(true);
  });
  return is_found;
}

// All the items must be in the same scope.
void probe_by_query(Reader& reader, Items items) {
  const Table& table = reader.table;
  if (items.size() == 1) {
    const Search search{Search::By::code, Key::of(*items[0]), Visibility::transaction, false};
    if (reader.find(search)) items[0]->state = Item::State::clashed;
    return;
  }
  const auto parts = table.code_key.parts;
  const KeyPart& code = table.code_key.part_for(KeyPart::Role::code);
  const UniqueKey scope{InvalidOid, &code == parts.data() ? parts.subspan(1) : parts.first(1)};
  const auto parameters = allocate<Parameter>(parts.size());
  const char* in_scope = write_condition(table, scope, Key::of(*items[0]), parameters);

  const auto codes = allocate<std::string_view>(items.size());
  std::ranges::transform(items, codes.begin(), [&](const Item* item) {
    return view_of(value_of(table, code, Key::of(*item)).value);
  });
  parameters.back() = {get_array_type(table.code.type),
                       present(text_array_of(codes, table.code.type))};
  const char* sql =
      psprintf("SELECT %s::pg_catalog.text FROM %s WHERE %s%s%s", table.code.quoted(),
               table.read_name, in_scope, table.scope ? " AND " : "",
               write_equality(table, code, psprintf("ANY ($%zu)", parameters.size())));
  size_t found = 0;
  reader.queries.look_up(sql, parameters, Visibility::transaction, [&](auto row) {
    if (found < codes.size()) codes[found++] = copy_of(view_of(row[0].value));
  });

  const auto precedes = [&](auto a, auto b) { return table.precedes(a, b); };
  std::ranges::sort(codes.first(found), precedes);
  for (Item* item : items) {
    if (std::ranges::binary_search(codes.first(found), item->code, precedes)) {
      item->state = Item::State::clashed;
    }
  }
}

// Walks along the index and the sorted items together, which is faster than a search for each item
// while they are close. Returns the items that may be taken, and so still need a probe.
Items narrow_by_walking(const Table& table, Items items) {
  constexpr size_t kEntriesPerDescent = 32;
  Relation relation = table_open(table.id, NoLock);
  IndexScan scan(relation, table.code_key.index, SnapshotAny, 1);
  const Items doubtful = copy_of<Item*>(items);
  size_t count = 0;
  size_t passed = 0;
  if (scan.seek_keys_from(text_of(items[0]->code))) {
    std::optional<Datum> key = scan.next_key();
    for (size_t entries = 0;
         passed < items.size() && entries < kEntriesPerDescent * (passed + 2);) {
      const int order = key ? compare_codes(view_of(*key), items[passed]->code) : 1;
      if (order == 0) doubtful[count++] = items[passed];
      if (order < 0) key = scan.next_key();
      ++(order < 0 ? entries : passed);
    }
  }
  scan.end();
  table_close(relation, NoLock);
  return {doubtful.data(), std::ranges::copy(items.subspan(passed), doubtful.data() + count).out};
}

}  // namespace

TransactionId mark_taken(Reader& reader, Items items, bool are_sorted) {
  const Table& table = reader.table;
  const bool walks = are_sorted && items.size() >= kItemsWorthAWalk && !table.is_partitioned &&
                     !table.has_text_codes() && !table.scope;
  TransactionId holder = InvalidTransactionId;
  for_each_chunk(items, kItemsAtOnce, [&](Items step) {
    with_scratch_memory([&] {
      if (table.is_remote) {
        return for_each_scope(table, copy_of<Item*>(step),
                              [&](Items alike) { probe_by_query(reader, alike); });
      }
      probe_locally(table, walks ? narrow_by_walking(table, step) : step, holder);
    });
  });
  // The history is probed second, so that a code which moves there from the table meanwhile is not
  // missed.
  if (reader.history == nullptr || table.is_remote) return holder;
  with_scratch_memory([&] {
    for_each_chunk(reader.history->narrow(items), kItemsAtOnce, [&](Items step) {
      with_scratch_memory([&] { reader.history->mark_taken(step, holder); });
    });
  });
  return holder;
}

bool is_taken(Reader& reader, const Key& key) {
  Item item{.code = key.code, .row = key.row};
  Item* pointer = &item;
  mark_taken(reader, {&pointer, 1});
  return item.state == Item::State::clashed;
}

bool is_in_table(const Reader& reader, const Key& key) {
  return has_key(reader.table, key, true);
}

bool is_in_table_as_inserted(const Reader& reader, const Key& key) {
  return has_key(reader.table, key, false);
}

bool is_in_history(const Reader& reader, const Key& key) {
  return reader.history != nullptr && reader.history->has(key);
}

void survey_codes(const Reader& reader, FunctionRef<void(std::string_view)> visit) {
  const Table& table = reader.table;
  const char* sql = psprintf("SELECT %s::pg_catalog.text FROM %s WHERE %s", table.code.quoted(),
                             table.read_name, write_held_condition(table));
  // Codes are unique across all rows, also those that a forced policy hides from the owner.
  as_role(GetUserId(), [&] {
    stream_query(sql, [&](auto row) {
      if (!row[0].isnull) visit(view_of(row[0].value));
    });
  });
  if (reader.history == nullptr) return;
  reader.history->for_each(FormerCodes::Which::all,
                           [&](const HistoryEntry& entry) { visit(entry.key.code); });
}

bool has_any_rows(Reader& reader) {
  bool found = false;
  // When Citus takes a table over, it leaves stale copies of the rows behind.
  if (!reader.table.citus.is_managed) {
    for_each_part(reader.table, [&](Relation part) {
      found =
          found || (part->rd_rel->relkind == RELKIND_RELATION && has_rows(RelationGetRelid(part)));
    });
  }
  if (!found && reader.table.is_remote) {
    reader.queries.look_up(psprintf("SELECT true FROM %s LIMIT 1", reader.table.read_name), {},
                           Visibility::latest, [&](auto) { found = true; });
  }
  return found;
}

// A relation that has never been vacuumed or analysed has no count in the catalog.
double estimate_rows(Oid relation) {
  const auto about = catalog_row<FormData_pg_class>(RELOID, relation);
  if (about.relkind == RELKIND_PARTITIONED_TABLE) return 0;
  if (about.reltuples >= 0) return about.reltuples;
  return static_cast<double>(
      DatumGetInt64(OidFunctionCall1(F_PG_STAT_GET_LIVE_TUPLES, ObjectIdGetDatum(relation))));
}

double estimate_codes(const Table& table) {
  // A row outside a partial index holds no code.
  double rows = estimate_rows(table.code_key.condition != NIL ? table.code_key.index : table.id);
  for (const Oid partition : table.partitions) {
    CHECK_FOR_INTERRUPTS();
    LockRelationOid(partition, AccessShareLock);
    if (get_rel_relkind(partition) != '\0') rows += estimate_rows(partition);
  }
  return rows;
}

double estimate_largest_share(const Table& table, const Column& column) {
  HeapTuple row = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(table.id),
                                  Int16GetDatum(column.number), BoolGetDatum(table.is_partitioned));
  if (row == nullptr) return 0;
  double share = reinterpret_cast<const FormData_pg_statistic*>(GETSTRUCT(row))->stanullfrac;
  AttStatsSlot common;
  if (get_attstatsslot(&common, row, STATISTIC_KIND_MCV, InvalidOid, ATTSTATSSLOT_NUMBERS)) {
    if (common.nnumbers > 0) share = std::max<double>(share, common.numbers[0]);
    free_attstatsslot(&common);
  }
  ReleaseSysCache(row);
  return share;
}

}  // namespace shortcode
