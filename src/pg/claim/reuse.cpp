#include "pg/claim/reuse.h"

#include "pg/support/crypto.h"
#include "pg/support/index_scan.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <executor/executor.h>
#include <rewrite/rewriteHandler.h>
#include <utils/datum.h>
}

namespace shortcode {
namespace {

// What the column would get if the INSERT left it out.
Parameter default_of(const Table& table, const Column& column) {
  Relation relation = table_open(table.id, NoLock);
  const FormData_pg_attribute attribute = *TupleDescAttr(relation->rd_att, column.number - 1);
  Node* expression =
      attribute.attgenerated == '\0' ? build_column_default(relation, column.number) : nullptr;

  Parameter result{attribute.atttypid, {0, true}};
  if (expression != nullptr) {
    EState* executor = CreateExecutorState();
    const Datum value =
        ExecEvalExprSwitchContext(ExecPrepareExpr(reinterpret_cast<Expr*>(expression), executor),
                                  GetPerTupleExprContext(executor), &result.datum.isnull);
    if (!result.datum.isnull) {
      result.datum.value = datumCopy(value, attribute.attbyval, attribute.attlen);
    }
    FreeExecutorState(executor);
  }
  // Only now: while the table is open, the default cannot alter it.
  table_close(relation, NoLock);
  return result;
}

// The parameters are the digest, the fields, and the default of each tenant column.
const char* write_lookup(const Table& table, const Row& row, std::span<const Parameter> defaults) {
  StringInfoData sql;
  initStringInfo(&sql);
  appendStringInfo(&sql,
                   "SELECT %s FROM %s WHERE shortcode.url_digest(%s::pg_catalog.text) "
                   "OPERATOR(pg_catalog.=) $1 AND reusable%s",
                   table.code.quoted(), table.read_name, table.url.quoted(),
                   table.expiry ? " AND expires_at IS NULL" : "");
  for (size_t i = 0; i < table.tenants.size(); ++i) {
    const Column& column = table.tenants[i].column;
    const Field* field = row.find_field(column);
    appendStringInfoString(&sql, " AND ");
    if (field != nullptr ? field->is_null : defaults[i].datum.isnull) {
      appendStringInfo(&sql, "%s IS NULL", column.quoted());
      continue;
    }
    const char* value = field != nullptr ? psprintf("(SELECT f.%s FROM %s)", column.quoted(),
                                                    row.fields_as_table(table.id, "$2"))
                                         : psprintf("$%zu", i + 3);
    const Oid type = defaults[i].type;
    generate_operator_clause(&sql, column.quoted(), type, table.tenants[i].equality, value, type);
  }
  return sql.data;
}

void look_up(Space& space, const Row& row, std::string_view url, Visibility visibility,
             RowVisitor visit) {
  const Table& table = space.table;
  const auto parameters = allocate<Parameter>(2 + table.tenants.size());
  parameters[0] = {BYTEAOID, {bytea_of(url_digest(url)), false}};
  parameters[1] = {JSONBOID, row.json};
  const auto defaults = parameters.subspan(2);
  for (size_t i = 0; i < defaults.size(); ++i) {
    const Column& column = table.tenants[i].column;
    defaults[i] = row.find_field(column) == nullptr
                      ? default_of(table, column)
                      : Parameter{get_atttype(table.id, column.number), {0, true}};
  }

  const auto write_sql = [&] { return write_lookup(table, row, defaults); };
  KeptQuery& query = defaults.empty() ? kept_query(space, QuerySlot::reuse, write_sql)
                                      : kept_query(space, write_sql());
  query.run(parameters, visibility, visit);
}

// The same answer as look_up, without starting the executor.
void look_up_by_index(const Table& table, std::string_view url, RowVisitor visit) {
  CommandCounterIncrement();
  Snapshot snapshot = RegisterSnapshot(GetTransactionSnapshot());
  Relation relation = table_open(table.id, NoLock);
  IndexScan scan(relation, table.reuse_index, snapshot, 1);
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_BYTEAEQ, bytea_of(url_digest(url)));
  scan.seek({&key, 1});
  if (scan.next() && (!table.expiry || scan.column(table.expiry.number).isnull)) {
    const NullableDatum code = scan.column(table.code.number);
    if (!code.isnull) visit(view_of(code.value));
  }
  scan.end();
  table_close(relation, NoLock);
  UnregisterSnapshot(snapshot);
}

// A bulk call looks up a million URLs, so only the code outlives the lookup.
std::optional<std::string_view> find_code(Space& space, const Row& row, std::string_view url,
                                          Visibility visibility) {
  MemoryContext caller = CurrentMemoryContext;
  std::optional<std::string_view> found;
  const auto keep = [&](std::optional<std::string_view> code) {
    if (code) found = copy_of(*code, caller);
  };
  with_scratch_memory([&] {
    if (visibility == Visibility::transaction && space.table.tenants.empty() &&
        space.table.may_read_by_index()) {
      look_up_by_index(space.table, url, keep);
    } else {
      look_up(space, row, url, visibility, keep);
    }
  });
  return found;
}

}  // namespace

bool settle_by_reuse(Space& space, const Row& row, Request& request) {
  if (!request.is_reusable) return false;
  const auto code = find_code(space, row, request.url, Visibility::transaction);
  if (!code) return false;
  request.code = *code;
  request.state = Request::State::settled;
  return true;
}

void give_up_reuse(Space& space, const Row& row, Request& request) {
  if (IsolationUsesXactSnapshot() && find_code(space, row, request.url, Visibility::latest)) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("could not serialize access due to a concurrent link to the same URL"),
            errhint("Retry the transaction, and it will get that link's code."));
  }
  request.is_reusable = false;
}

}  // namespace shortcode
