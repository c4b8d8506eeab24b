#include "pg/space/resolve.h"

#include "pg/support/index_scan.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

NullableDatum resolve_by_query(Space& space, Datum code, TimestampTz now) {
  const Table& table = space.table;
  KeptQuery& query = kept_query(space, QuerySlot::resolve, [&] {
    return psprintf(
        "SELECT %s FROM %s WHERE %s%s", table.url.quoted(), table.read_name,
        table.code_condition("$1"),
        table.expiry ? " AND (expires_at IS NULL OR expires_at OPERATOR(pg_catalog.>) $2)" : "");
  });
  const std::array<Parameter, 2> parameters = {
      {{table.code.type, {code, false}}, {TIMESTAMPTZOID, {TimestampTzGetDatum(now), false}}}};
  NullableDatum result{0, true};
  query.run(parameters, Visibility::statement, [&](std::optional<std::string_view> url) {
    if (url) result = {text_of(*url), false};
  });
  return result;
}

// The same answer, without starting the executor.
NullableDatum resolve_by_index(const Table& table, Datum code, TimestampTz now) {
  Relation relation = table_open(table.id, NoLock);
  IndexScan scan(relation, table.code_index, GetActiveSnapshot(), 1);
  ScanKeyData key = table.code_key(code);
  scan.seek({&key, 1});

  NullableDatum result{0, true};
  if (scan.next()) {
    const NullableDatum url = scan.column(table.url.number);
    const NullableDatum expiry =
        table.expiry ? scan.column(table.expiry.number) : NullableDatum{0, true};
    if (!url.isnull && (expiry.isnull || DatumGetTimestampTz(expiry.value) > now)) {
      result = {PointerGetDatum(PG_DETOAST_DATUM_COPY(url.value)), false};
    }
  }
  scan.end();
  table_close(relation, NoLock);
  return result;
}

// Gives false if the statement's own snapshot will do.
bool push_newer_snapshot(const Table& table) {
  if (IsInParallelMode()) return false;
  Snapshot snapshot = GetActiveSnapshot();

  // A plain query locks its table before it takes a snapshot, but this one came after. To a
  // snapshot from before an ALTER TABLE that rewrote it, a table looks empty.
  if (!IsolationUsesXactSnapshot() && XidInMVCCSnapshot(table.altered_by, snapshot) &&
      !TransactionIdIsCurrentTransactionId(table.altered_by)) {
    PushActiveSnapshot(GetTransactionSnapshot());
    return true;
  }

  // So that resolve_link(insert_link(...)) finds the row that its own statement has just made.
  if (snapshot->curcid == GetCurrentCommandId(false)) return false;
  PushCopiedSnapshot(snapshot);
  UpdateActiveSnapshotCommandId();
  return true;
}

}  // namespace

NullableDatum resolve(Space& space, std::string_view code) {
  const Table& table = space.table;
  // A text column may hold imported codes with any characters.
  if (table.code.type == TEXTOID ? code.empty() || code.size() > kMaxCodeLength
                                 : find_code_fault(code).has_value()) {
    return {0, true};
  }

  const bool has_own_snapshot = push_newer_snapshot(table);
  const CodeDatum datum(code);
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  const NullableDatum url = table.may_read_by_index() ? resolve_by_index(table, datum.get(), now)
                                                      : resolve_by_query(space, datum.get(), now);
  if (has_own_snapshot) PopActiveSnapshot();
  return url;
}

}  // namespace shortcode
