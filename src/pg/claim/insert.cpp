#include "pg/claim/insert.h"

#include "pg/claim/direct.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <catalog/index.h>
#include <catalog/partition.h>
}

namespace shortcode {
namespace {

struct Shape {
  OnConflict on_conflict;
  bool is_bulk;
  bool has_url;
  bool has_expiry;
  bool is_reusable;

  [[nodiscard]] QuerySlot slot() const {
    auto index = static_cast<unsigned>(on_conflict);
    for (const bool flag : {is_bulk, has_url, has_expiry, is_reusable}) {
      index = index * 2 + static_cast<unsigned>(flag);
    }
    return static_cast<QuerySlot>(static_cast<unsigned>(QuerySlot::inserts) + index);
  }
};

bool needs_returning(const Table& table, const Shape& shape) {
  return table.may_rewrite_rows || (shape.is_bulk && shape.on_conflict != OnConflict::raise);
}

// The parameters are the code, the URL, the expiry and the fields.
const char* write_insert(const Table& table, const Row& row, const Shape& shape) {
  StringInfoData columns;
  StringInfoData values;
  initStringInfo(&columns);
  initStringInfo(&values);
  const auto add = [&](const Column& column, const char* value) {
    appendStringInfo(&columns, "%s%s", columns.len == 0 ? "" : ", ", column.quoted());
    appendStringInfo(&values, "%s%s", values.len == 0 ? "" : ", ", value);
  };
  add(table.code, shape.is_bulk ? "pg_catalog.unnest($1)" : "$1");
  if (shape.has_url) add(table.url, shape.is_bulk ? "pg_catalog.unnest($2)" : "$2");
  if (shape.has_expiry) add(table.expiry, "$3");
  if (shape.is_reusable) add(table.reusable, "true");
  for (const Field& field : row.fields) add(field.column, psprintf("f.%s", field.column.quoted()));

  StringInfoData sql;
  initStringInfo(&sql);
  appendStringInfo(&sql, "INSERT INTO %s (%s) SELECT %s", table.name, columns.data, values.data);
  if (!row.fields.empty()) appendStringInfo(&sql, " FROM %s", row.fields_as_table(table.id, "$4"));
  if (shape.on_conflict == OnConflict::skip_code) {
    appendStringInfo(&sql, " ON CONFLICT (%s) DO NOTHING", table.code.quoted());
  } else if (shape.on_conflict == OnConflict::skip_reuse) {
    appendStringInfoString(&sql, " ON CONFLICT (");
    for (const Tenant& tenant : table.tenants)
      appendStringInfo(&sql, "%s, ", tenant.column.quoted());
    appendStringInfo(&sql, "shortcode.url_digest(%s::pg_catalog.text)) WHERE reusable DO NOTHING",
                     table.url.quoted());
  } else if (shape.on_conflict == OnConflict::skip_any) {
    appendStringInfoString(&sql, " ON CONFLICT DO NOTHING");
  }
  if (needs_returning(table, shape)) appendStringInfo(&sql, " RETURNING %s", table.code.quoted());
  return sql.data;
}

Parameter parameter_of(Requests requests, std::string_view Request::*member, Oid type) {
  if (requests.size() == 1) return {type, {text_of(requests[0]->*member), false}};
  const auto items = allocate<std::string_view>(requests.size());
  std::ranges::transform(requests, items.begin(), member);
  const Datum array = text_array_of(items, type);
  pfree(items.data());
  return {get_array_type(type), {array, false}};
}

[[noreturn]] void report_swallowed(const Table& table) {
  ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
          errmsg("a trigger or rule on table %s discarded the new row or its code", table.name));
}

}  // namespace

OnConflict skipping_clause(const Table& table, bool is_reusable) {
  // Above READ COMMITTED the clause raises 40001 for a row that the snapshot does not show.
  if (IsolationUsesXactSnapshot() || !table.takes_on_conflict) return OnConflict::raise;

  // Naming the column would make row security demand that the caller can read the new row.
  if ((is_reusable || table.has_row_security) && !table.has_deferrable_index) {
    return OnConflict::skip_any;
  }
  return is_reusable ? OnConflict::raise : OnConflict::skip_code;
}

void insert_rows(Space& space, const Row& row, Requests requests, OnConflict on_conflict) {
  if (on_conflict == OnConflict::raise && insert_directly(space, row, requests)) return;
  const Table& table = space.table;
  const Shape shape{on_conflict, requests.size() > 1, !requests[0]->url.empty(),
                    !row.expires_at.isnull, requests[0]->is_reusable};
  const auto write_sql = [&] { return write_insert(table, row, shape); };
  KeptQuery& query = row.fields.empty() ? kept_query(space, shape.slot(), write_sql)
                                        : kept_query(space, write_sql());
  const std::array<Parameter, 4> parameters = {
      parameter_of(requests, &Request::code, table.code.type),
      parameter_of(requests, &Request::url, TEXTOID),
      {TIMESTAMPTZOID, row.expires_at},
      {JSONBOID, row.json}};

  // Rows come back in the order that they went in.
  auto next = requests.begin();
  const auto adopt = [&](std::optional<std::string_view> stored) {
    while (!table.may_rewrite_rows && next != requests.end() && (*next)->code != stored) ++next;
    if (!stored || next == requests.end()) report_swallowed(table);
    if ((*next)->code != *stored) (*next)->code = copy_of(*stored);
    (*next++)->state = Request::State::settled;
  };
  const uint64_t inserted = query.run(parameters, Visibility::transaction, adopt);
  pfree(DatumGetPointer(parameters[0].datum.value));
  pfree(DatumGetPointer(parameters[1].datum.value));

  if (inserted == requests.size()) {
    for (Request* request : requests) request->state = Request::State::settled;
  } else if (on_conflict == OnConflict::raise) {
    report_swallowed(table);
  }
}

Violated violated_index(const Table& table, const ErrorData& error) {
  if (error.constraint_name == nullptr || error.schema_name == nullptr) {
    // A violation on another server loses its name on the way. One that a trigger raises has none.
    return table.is_remote ? Violated::unnamed : Violated::other;
  }
  const Oid index =
      get_relname_relid(error.constraint_name, get_namespace_oid(error.schema_name, true));
  if (get_rel_relkind(index) != RELKIND_INDEX) {
    return table.is_remote ? Violated::unnamed : Violated::other;
  }
  const Oid indexed = IndexGetRelation(index, false);
  if (indexed != table.id && !list_member_oid(get_partition_ancestors(indexed), table.id)) {
    return Violated::other;
  }
  if (index == table.reuse_index) return Violated::reuse;

  // Any index that holds the code may be the first to object to one that is taken.
  Relation relation = index_open(index, AccessShareLock);
  const std::span keys(&relation->rd_index->indkey.values[0], relation->rd_index->indnkeyatts);
  const AttrNumber code = get_attnum(indexed, table.code.name);
  const bool has_code = std::ranges::count(keys, code) > 0 ||
                        mentions_column(RelationGetIndexExpressions(relation), code);
  index_close(relation, AccessShareLock);
  return has_code ? Violated::code : Violated::other;
}

}  // namespace shortcode
