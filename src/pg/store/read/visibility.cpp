#include "pg/store/read/visibility.h"

#include "pg/store/table/partitions.h"

namespace shortcode {
namespace {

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
