#include "pg/store/read/reader.h"

#include "pg/store/table/fast_path.h"
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using By = Search::By;

// An index with indcheckxmin may lack rows that an old snapshot sees. Only the planner checks
// whether it is safe to use.
bool needs_recent_snapshot(const UniqueKey& key) {
  return key.is_indexed() && catalog_row<FormData_pg_index>(INDEXRELID, key.index).indcheckxmin;
}

Snapshot take_snapshot(Visibility visibility) {
  if (visibility == Visibility::active) return GetActiveSnapshot();
  CommandCounterIncrement();
  return visibility == Visibility::latest ? GetLatestSnapshot() : GetTransactionSnapshot();
}

// lower() is not leakproof, so under row security a query would not use its index. So the row's TID
// is looked up first, and the query then applies the policies to that row.
bool needs_tid_for_row_security(const Table& table, const Search& search) {
  return table.has_row_security && table.is_lowered && !table.is_remote && search.by == By::code &&
         pg_class_aclcheck(table.id, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

// Uses the active snapshot. Returns an impossible TID if no row matches, and nothing if the index
// cannot be relied on.
std::optional<ItemPointerData> find_tid(const Table& table, const Search& search) {
  ItemPointerData tid;
  ItemPointerSet(&tid, 0, MaxOffsetNumber);
  bool is_sure = true;
  for_each_candidate_partition(table, search.key, [&](Relation part) {
    const UniqueKey unique = table.is_partitioned ? find_code_key(part, table) : table.code_key;
    is_sure &= unique.is_indexed() && !needs_recent_snapshot(unique);
    if (!is_sure) return;
    IndexScan scan(part, unique.index, GetActiveSnapshot(), unique.parts.size());
    seek_key(scan, table, unique, search.key);
    if (scan.next()) tid = scan.row_id();
    scan.end(true);
  });
  return is_sure ? std::optional(tid) : std::nullopt;
}

// Whether an index scan reads just what a query would.
bool index_scan_is_safe(const Table& table) {
  const auto may_be_virtual = [&](const Column& column) { return is_generated(table.id, column); };
  return !table.is_partitioned && !table.is_remote && !table.has_row_security &&
         std::ranges::none_of(table.link_columns, may_be_virtual) && table.code_key.is_indexed() &&
         !needs_recent_snapshot(table.code_key) && !needs_recent_snapshot(table.reuse_key);
}

void read_by_index(const Table& table, const Search& search, FunctionRef<void(RowValues)> visit) {
  const UniqueKey& unique = search.unique_key(table);
  Relation relation = table_open(table.id, NoLock);
  PushActiveSnapshot(take_snapshot(search.visibility));
  IndexScan scan(relation, unique.index, GetActiveSnapshot(), unique.parts.size());
  seek_key(scan, table, unique, search.key);
  for (bool goes_on = true; goes_on && scan.next(); goes_on = search.by != By::code)
    visit([&](const Column& column) { return scan.column(column.number); });
  scan.end(true);
  PopActiveSnapshot();
  table_close(relation, NoLock);
}

void read_by_query(const Table& table, QueryCache& queries, const Search& search,
                   std::span<const Column> columns, FunctionRef<void(RowValues)> visit) {
  StringInfoData sql;
  initStringInfo(&sql);
  // The casts guarantee the result's types, even if the user's code alters the table meanwhile.
  for (const Column& column : columns) {
    appendStringInfo(&sql, "%s %s::%s", sql.len == 0 ? "SELECT" : ",", column.quoted(),
                     qualified_type_name(column.type));
  }
  const UniqueKey& unique = search.unique_key(table);
  const auto parameters = allocate<Parameter>(unique.parts.size() + 1);
  appendStringInfo(&sql, " FROM %s WHERE %s", table.read_name,
                   write_condition(table, unique, search.key, parameters));
  // The TID and the query must come from one snapshot.
  const bool needs_tid = needs_tid_for_row_security(table, search);
  if (needs_tid) PushActiveSnapshot(take_snapshot(search.visibility));
  const auto tid = needs_tid ? find_tid(table, search) : std::nullopt;
  parameters.back() = {TIDOID, tid ? present(PointerGetDatum(&*tid)) : kNull};
  if (tid) appendStringInfo(&sql, " AND ctid OPERATOR(pg_catalog.=) $%zu", parameters.size());
  if (search.by != By::code) appendStringInfoString(&sql, " AND reusable");

  queries.look_up(
      sql.data, parameters, needs_tid ? Visibility::active : search.visibility, [&](auto row) {
        visit([&](const Column& column) {
          return row[std::ranges::find(columns, column.number, &Column::number) - columns.begin()];
        });
      });
  if (needs_tid) PopActiveSnapshot();
}

struct LastIssue {
  TimestampTz statement;
  CommandId next_command;
};

LastIssue last_issue{};

// Whether this statement issued a code after taking the snapshot, as in
// resolve_link(insert_link(...)).
bool has_issued_since(Snapshot snapshot) {
  return last_issue.statement == GetCurrentStatementStartTimestamp() &&
         last_issue.next_command > snapshot->curcid;
}

bool is_altered_since(Oid relation, Snapshot snapshot) {
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relation));
  if (row == nullptr) elog(ERROR, "cache lookup failed for relation %u", relation);
  const TransactionId altered_by = HeapTupleHeaderGetXmin(row->t_data);
  ReleaseSysCache(row);
  return XidInMVCCSnapshot(altered_by, snapshot) &&
         !TransactionIdIsCurrentTransactionId(altered_by);
}

// A table looks empty to a snapshot that was taken before an ALTER TABLE rewrote it. A plain query
// avoids that by locking its tables first, but we lock ours after the statement has its snapshot.
bool may_look_empty(const Table& table, Oid history_table, const Key& key, Snapshot snapshot) {
  if (IsolationUsesXactSnapshot()) return false;
  if (OidIsValid(history_table) && is_altered_since(history_table, snapshot)) return true;
  if (!table.is_partitioned) return is_altered_since(table.id, snapshot);
  bool is_altered = false;
  for_each_candidate_partition(table, key, [&](Relation part) {
    is_altered |= is_altered_since(RelationGetRelid(part), snapshot);
  });
  return is_altered;
}

// Uses the catalog snapshot, because no other new snapshot may be taken under a parallel plan.
Snapshot newest_snapshot() {
  if (IsolationUsesXactSnapshot()) return GetActiveSnapshot();
  InvalidateCatalogSnapshot();
  return GetCatalogSnapshot(RelationRelationId);
}

}  // namespace

void Reader::read(const Search& search, std::span<const Column> columns,
                  FunctionRef<void(RowValues)> visit) {
  if (!index_scan_is_safe_) index_scan_is_safe_ = index_scan_is_safe(table);
  if (*index_scan_is_safe_ && fast_path_is_allowed(table.id, ACL_SELECT))
    return read_by_index(table, search, visit);
  read_by_query(table, queries, search, columns, visit);
}

std::optional<FoundRow> Reader::find(const Search& search) {
  const bool needs_status = search.wants_link || search.by == By::url;
  if (needs_status) require_liveness_columns(table);
  std::optional<FoundRow> found;
  read(search, needs_status ? table.link_columns : table.link_columns.first(1), [&](RowValues row) {
    const NullableDatum code = row(table.code);
    if (found || code.isnull) return;
    const Status status = needs_status ? status_of_row(table, row) : Status::live;
    if (search.by == By::url &&
        (status != Status::live || (table.expiry && !row(table.expiry).isnull))) {
      return;
    }
    const NullableDatum url = search.wants_link && table.url ? row(table.url) : kNull;
    found = {{copy_of(view_of(code.value)), url.isnull ? "" : copy_of(view_of(url.value))},
             !url.isnull,
             status};
  });
  return found;
}

void make_inserts_visible_to_statement() {
  static bool is_watching = false;
  if (!std::exchange(is_watching, true)) {
    RegisterXactCallback([](XactEvent, void*) { last_issue = {}; }, nullptr);
  }
  // The command id is marked as used so that it advances even after a reuse, which writes nothing.
  GetCurrentCommandId(true);
  CommandCounterIncrement();
  last_issue = {GetCurrentStatementStartTimestamp(), GetCurrentCommandId(false)};
}

void look_again_if_snapshot_lags(const Table& table, Oid history_table, const Key& key,
                                 FunctionRef<void()> look) {
  Snapshot statement = GetActiveSnapshot();
  const bool has_issued = has_issued_since(statement);
  if (!has_issued && !may_look_empty(table, history_table, key, statement)) return;
  PushCopiedSnapshot(newest_snapshot());
  GetActiveSnapshot()->curcid = has_issued ? last_issue.next_command : statement->curcid;
  look();
  PopActiveSnapshot();
}

}  // namespace shortcode
