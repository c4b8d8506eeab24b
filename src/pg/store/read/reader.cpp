#include "pg/store/read/reader.h"

#include "pg/store/table/fast_path.h"
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using By = Search::By;

// Such an index may lack rows that an old snapshot sees, and only the planner can tell.
bool needs_recent_snapshot(const UniqueKey& key) {
  return key.is_indexed() && catalog_row<FormData_pg_index>(INDEXRELID, key.index).indcheckxmin;
}

bool has_passed(Oid type, NullableDatum expiry) {
  if (expiry.isnull) return false;
  const PGFunction is_no_later = type == DATEOID        ? date_le_timestamptz
                                 : type == TIMESTAMPOID ? timestamp_le_timestamptz
                                                        : timestamp_le;
  return DatumGetBool(DirectFunctionCall2(
      is_no_later, expiry.value, TimestampTzGetDatum(GetCurrentStatementStartTimestamp())));
}

// Nothing for a row with no code, which is no link.
std::optional<FoundRow> found_row(NullableDatum code, NullableDatum url, bool has_expired) {
  if (code.isnull) return std::nullopt;
  return FoundRow{{copy_of(view_of(code.value)), url.isnull ? "" : copy_of(view_of(url.value))},
                  !url.isnull,
                  has_expired};
}

Snapshot take_snapshot(Visibility visibility) {
  if (visibility == Visibility::active) return GetActiveSnapshot();
  CommandCounterIncrement();
  return visibility == Visibility::latest ? GetLatestSnapshot() : GetTransactionSnapshot();
}

// lower() is not leakproof, so under row security a query would not use its index. So the row's TID
// is looked up first, and the query then applies the policies to that row. Returns an impossible
// TID if no row matches, and nothing if the query needs no such help.
std::optional<ItemPointerData> find_tid_for_row_security(const Table& table, const Search& search) {
  if (!table.has_row_security || !table.is_lowered || table.is_remote || search.by != By::code ||
      search.visibility != Visibility::active ||
      pg_class_aclcheck(table.id, GetUserId(), ACL_SELECT) != ACLCHECK_OK) {
    return std::nullopt;
  }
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
  return !table.is_partitioned && !table.is_remote && !table.has_row_security &&
         !is_generated(table.id, table.url) && !is_generated(table.id, table.expiry) &&
         table.code_key.is_indexed() && !needs_recent_snapshot(table.code_key) &&
         !needs_recent_snapshot(table.reuse_key);
}

std::optional<FoundRow> find_by_index(const Table& table, const Search& search) {
  const UniqueKey& unique = search.unique_key(table);
  Relation relation = table_open(table.id, NoLock);
  PushActiveSnapshot(take_snapshot(search.visibility));
  IndexScan scan(relation, unique.index, GetActiveSnapshot(), unique.parts.size());
  seek_key(scan, table, unique, search.key);
  std::optional<FoundRow> found;
  while (!found && scan.next()) {
    const NullableDatum expiry = table.expiry ? scan.column(table.expiry.number) : kNull;
    if (search.by == By::url && !expiry.isnull) continue;
    found = found_row(scan.column(table.code.number),
                      search.wants_link ? scan.column(table.url.number) : kNull,
                      search.wants_link && has_passed(table.expiry.type, expiry));
  }
  scan.end(true);
  PopActiveSnapshot();
  table_close(relation, NoLock);
  return found;
}

std::optional<FoundRow> find_by_query(const Table& table, QueryCache& queries,
                                      const Search& search) {
  const UniqueKey& unique = search.unique_key(table);
  const auto parameters = allocate<Parameter>(unique.parts.size() + 2);
  const char* condition = write_condition(table, unique, search.key, parameters);
  const auto tid = find_tid_for_row_security(table, search);
  parameters[parameters.size() - 2] = {TIDOID, tid ? present(PointerGetDatum(&*tid)) : kNull};
  parameters.back() = {TIMESTAMPTZOID,
                       present(TimestampTzGetDatum(GetCurrentStatementStartTimestamp()))};
  if (tid)
    condition =
        psprintf("%s AND ctid OPERATOR(pg_catalog.=) $%zu", condition, parameters.size() - 1);
  if (search.by != By::code) condition = psprintf("%s AND reusable", condition);
  if (search.by == By::url && table.expiry)
    condition = psprintf("%s AND %s IS NULL", condition, table.expiry.quoted());
  const char* has_expired =
      search.wants_link && table.expiry
          ? psprintf("%s OPERATOR(pg_catalog.<=) $%zu", table.expiry.quoted(), parameters.size())
          : "false";

  // The casts keep the result's types sure, even if the user's code alters the table meanwhile.
  const char* sql = psprintf("SELECT %s::pg_catalog.text, %s::pg_catalog.text, %s FROM %s WHERE %s",
                             table.code.quoted(), search.wants_link ? table.url.quoted() : "NULL",
                             has_expired, table.read_name, condition);
  std::optional<FoundRow> found;
  queries.look_up(sql, parameters, search.visibility, [&](auto row) {
    found = found_row(row[0], row[1], !row[2].isnull && DatumGetBool(row[2].value));
  });
  return found;
}

}  // namespace

std::optional<FoundRow> Reader::find(const Search& search) {
  if (!index_scan_is_safe_) index_scan_is_safe_ = index_scan_is_safe(table);
  return *index_scan_is_safe_ && fast_path_is_allowed(table.id, ACL_SELECT)
             ? find_by_index(table, search)
             : find_by_query(table, queries, search);
}

}  // namespace shortcode
