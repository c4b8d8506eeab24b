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

}  // namespace

NullableDatum resolve(Space& space, std::string_view code) {
  const Table& table = space.table;
  // A text column may hold imported codes with any characters.
  if (table.code.type == TEXTOID ? code.empty() || code.size() > kMaxCodeLength
                                 : find_code_fault(code).has_value()) {
    return {0, true};
  }

  // So that resolve_link(insert_link(...)) finds the row that its own statement has just made.
  const bool is_behind =
      !IsInParallelMode() && GetActiveSnapshot()->curcid != GetCurrentCommandId(false);
  if (is_behind) {
    PushCopiedSnapshot(GetActiveSnapshot());
    UpdateActiveSnapshotCommandId();
  }
  const CodeDatum datum(code);
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  const bool may_read_all = pg_class_aclcheck(table.id, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
  const NullableDatum url = table.is_plain && may_read_all
                                ? resolve_by_index(table, datum.get(), now)
                                : resolve_by_query(space, datum.get(), now);
  if (is_behind) PopActiveSnapshot();
  return url;
}

}  // namespace shortcode
