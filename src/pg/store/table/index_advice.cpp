#include "pg/store/table/index_advice.h"

#include "pg/store/table/indexes.h"
#include "pg/store/table/liveness.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// A column such as domain_id or tenantId, within which the application may keep its codes apart.
Column find_scope_by_name(Relation part, const Table& table) {
  for (int i = 0; i < part->rd_att->natts; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(part->rd_att, i);
    CodeBuffer buffer;
    std::string_view name = fold_code(NameStr(column.attname), buffer);
    if (name.ends_with("id")) name.remove_suffix(name.ends_with("_id") ? 3 : 2);
    for (const std::string_view word : {"domain", "host", "site", "tenant", "workspace", "team",
                                        "organization", "account", "store", "shop"}) {
      if (name == word && !column.attisdropped)
        return find_column(table.id, NameStr(column.attname));
    }
  }
  return {};
}

const char* write_code_key(const Table& table) {
  return table.is_lowered ? psprintf("lower(%s COLLATE \"C\")", table.code.quoted())
                          : table.code.quoted();
}

const char* write_creation(const char* name, const Table& table) {
  return psprintf("CREATE UNIQUE INDEX ON %s %s;", name,
                  write_index_key(table, write_code_key(table)));
}

const char* write_search_for_duplicates(const char* name, const Table& table) {
  const char* key = table.scope ? psprintf("%s, %s", table.scope.quoted(), write_code_key(table))
                                : write_code_key(table);
  return psprintf(
      "SELECT %s, count(*) FROM %s WHERE %s IS NOT NULL GROUP BY %s HAVING count(*) > 1;", key,
      name, table.code.quoted(), key);
}

// What live_when must say of a column for one term of an index's condition to hold.
struct LiveValue {
  AttrNumber column = InvalidAttrNumber;  // none, if the term does not ask for one value
  const char* json = nullptr;
};

LiveValue live_value_in_equality(const OpExpr& comparison) {
  if (list_length(comparison.args) != 2 || std::string_view(get_opname(comparison.opno)) != "=")
    return {};
  void* column = linitial(comparison.args);
  void* other = lsecond(comparison.args);
  if (IsA(column, Const)) std::swap(column, other);
  const auto* value = static_cast<Const*>(other);
  if (!IsA(value, Const) || value->constisnull) return {};
  StringInfo json = makeStringInfo();
  escape_json(json, copy_of(call_type_output(value->consttype, value->constvalue)).data());
  return {column_in(column), json->data};
}

// PostgreSQL has simplified the condition, so "banned = false" comes as "NOT banned".
LiveValue live_value_in(void* term) {
  if (IsA(term, OpExpr)) return live_value_in_equality(*castNode(OpExpr, term));
  if (IsA(term, NullTest)) {
    const NullTest* test = castNode(NullTest, term);
    return test->nulltesttype == IS_NULL ? LiveValue{column_in(test->arg), "null"} : LiveValue{};
  }
  if (IsA(term, BooleanTest)) {
    const BooleanTest* test = castNode(BooleanTest, term);
    const BoolTestType kind = test->booltesttype;
    if (kind == IS_UNKNOWN || kind == IS_NOT_UNKNOWN) return {};
    return {column_in(test->arg), kind == IS_TRUE || kind == IS_NOT_FALSE ? "true" : "false"};
  }
  if (IsA(term, BoolExpr) && castNode(BoolExpr, term)->boolop == NOT_EXPR)
    return {column_in(linitial(castNode(BoolExpr, term)->args)), "false"};
  return {column_in(term), "true"};
}

// What live_when lacks to imply the condition, as JSON. Gives nullptr if there is no plain answer.
const char* write_live_when(const Table& table, List* condition) {
  StringInfo json = makeStringInfo();
  for (int i = 0; i < list_length(condition); ++i) {
    void* term = list_nth(condition, i);
    if (holds_for_live_rows(table, lappend(NIL, term))) continue;
    const LiveValue value = live_value_in(term);
    if (value.column <= 0) return nullptr;
    appendStringInfoString(json, json->len == 0 ? "{" : ", ");
    escape_json(json, get_attname(table.id, value.column, false));
    appendStringInfo(json, ": %s", value.json);
  }
  return json->len == 0 ? nullptr : psprintf("%s}", json->data);
}

// Gives nullptr if no setting is needed, or would be enough, to use a partial index.
const char* advice_on_partial_index(Relation part, const Table& table) {
  if (table.is_partitioned || table.is_remote) return nullptr;
  const PartialIndex index = find_partial_index_on_codes(part, table);
  if (index.name == nullptr || holds_for_live_rows(table, index.condition)) return nullptr;
  if (const char* live_when = write_live_when(table, index.condition)) {
    return psprintf(
        "To use the partial index \"%s\", say that only its rows are live, by adding %s to the "
        "setting live_when.",
        index.name, live_when);
  }
  return psprintf(
      "To use the partial index \"%s\", the setting live_when must imply its condition, but it can "
      "only require values of columns.",
      index.name);
}

const char* advice_on_index(Relation part, const Table& table, const char* name) {
  const char* creation = write_creation(name, table);
  if (const char* temporal = find_temporal_index_on_codes(part, table)) {
    return psprintf(
        "Constraint \"%s\" lets rows of different periods share a code, but a code must lead to "
        "one row. If no two rows share one, run: %s",
        temporal, creation);
  }

  Table scoped = table;
  scoped.scope = table.scope ? Column{} : find_likely_scope(part, table);
  if (scoped.scope) {
    const char* on_partial = advice_on_partial_index(part, scoped);
    return psprintf(
        "If codes are unique within each \"%s\", name it with the setting scope_column "
        "of shortcode.define_space.%s%s",
        scoped.scope.name, on_partial != nullptr ? " " : "",
        on_partial != nullptr ? on_partial : "");
  }
  if (const char* on_partial = advice_on_partial_index(part, table))
    return psprintf("%s If no two rows share a code, you can instead run: %s", on_partial,
                    creation);
  if (!table.live_when.empty()) {
    return psprintf(
        "If rows that are not live give up their codes, add a WHERE clause that live_when implies "
        "to this statement. Otherwise run: %s",
        creation);
  }

  scoped.scope = table.scope ? Column{} : find_scope_by_name(part, table);
  if (!scoped.scope) return psprintf("Run: %s", creation);
  scoped.scope_may_be_null =
      !is_not_null(part, find_column(RelationGetRelid(part), scoped.scope.name));
  return psprintf(
      "If each \"%s\" has codes of its own, name it with the setting scope_column of "
      "shortcode.define_space, and first run: %s Otherwise run: %s",
      scoped.scope.name, write_creation(name, scoped), creation);
}

}  // namespace

const char* write_index_key(const Table& table, const char* operand) {
  if (!table.scope) return psprintf("(%s)", operand);
  return psprintf("(%s, %s)%s", table.scope.quoted(), operand,
                  table.scope_may_be_null ? " NULLS NOT DISTINCT" : "");
}

void report_missing_index(Relation part, const Table& table) {
  const char* name =
      table.has_foreign_parts ? qualified_name_of(RelationGetRelid(part)) : table.name;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("column \"%s\" of table %s has no usable unique index", table.code.name, name),
          errdetail("It must be on %s %s, in its collation, cover every live row, and not be "
                    "deferrable. Duplicates would stop a new index, and this query finds them: %s",
                    write_code_key(table), table.scope ? "and the scope" : "alone",
                    write_search_for_duplicates(name, table)),
          errhint("%s", advice_on_index(part, table, name)));
}

}  // namespace shortcode
