#include "pg/store/table/indexes.h"

#include "pg/store/table/liveness.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using Role = KeyPart::Role;

// Whether the index is sure to refuse a duplicate, and at once.
bool is_usable(Relation index) {
  return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisunique &&
         index->rd_index->indimmediate && index->rd_index->indisvalid;
}

Oid equality_at(Relation index, size_t position) {
  const Oid type = index->rd_opcintype[position];
  return get_opfamily_member(index->rd_opfamily[position], type, type, BTEqualStrategyNumber);
}

void* without_relabeling(void* expression) {
  while (IsA(expression, RelabelType)) expression = castNode(RelabelType, expression)->arg;
  return expression;
}

// The column that an expression of an index consists of, or InvalidAttrNumber.
AttrNumber column_in(void* expression) {
  const auto* variable = static_cast<Var*>(without_relabeling(expression));
  return IsA(variable, Var) ? variable->varattno : AttrNumber{InvalidAttrNumber};
}

bool is_column(void* expression, AttrNumber column) {
  return column != InvalidAttrNumber && column_in(expression) == column;
}

bool is_reuse_index(Relation index, const Table& table) {
  List* expressions = RelationGetIndexExpressions(index);
  List* conditions = RelationGetIndexPredicate(index);
  if (list_length(expressions) != 1 || list_length(conditions) != 1) return false;
  const Oid indexed = index->rd_index->indrelid;
  const auto* call = static_cast<FuncExpr*>(linitial(expressions));
  return IsA(call, FuncExpr) && call->funcid == own_function("url_digest", TEXTOID) &&
         is_column(linitial(call->args), table.url.number_in(indexed)) &&
         is_column(linitial(conditions), table.reusable.number_in(indexed));
}

// The collation of lower(code), if that is the index's one expression.
Oid lowering_of(Relation index, AttrNumber code) {
  List* expressions = RelationGetIndexExpressions(index);
  if (list_length(expressions) != 1) return InvalidOid;
  const auto* call = static_cast<FuncExpr*>(without_relabeling(linitial(expressions)));
  const bool is_lower =
      IsA(call, FuncExpr) && call->funcid == F_LOWER_TEXT && is_column(linitial(call->args), code);
  return is_lower ? call->inputcollid : InvalidOid;
}

bool has_code_at(Relation index, size_t position, const Table& table) {
  const AttrNumber code = table.code.number_in(index->rd_index->indrelid);
  const AttrNumber column = key_columns_of(index)[position];
  if (index->rd_opcintype[position] == BPCHAROID) return false;
  if (table.is_lowered) {
    const Oid lowering = column == InvalidAttrNumber ? lowering_of(index, code) : InvalidOid;
    return OidIsValid(lowering) && (!OidIsValid(table.lowering) || lowering == table.lowering);
  }
  return column == code && index->rd_indcollation[position] == table.code.collation;
}

// The index must treat two scopes as equal exactly when a lookup does, and two NULLs as equal.
bool has_scope_at(Relation index, size_t position, const Table& table) {
  return key_columns_of(index)[position] == table.scope.number_in(index->rd_index->indrelid) &&
         equality_at(index, position) ==
             lookup_type_cache(table.scope.type, TYPECACHE_EQ_OPR)->eq_opr &&
         index->rd_indcollation[position] == table.scope.collation &&
         (!table.scope_may_be_null || index->rd_index->indnullsnotdistinct);
}

bool has_code_and_scope(Relation index, const Table& table) {
  if (key_columns_of(index).size() != (table.scope ? 2 : 1)) return false;
  if (!table.scope) return has_code_at(index, 0, table);
  return (has_scope_at(index, 0, table) && has_code_at(index, 1, table)) ||
         (has_code_at(index, 0, table) && has_scope_at(index, 1, table));
}

bool is_scoped_reuse_index(Relation index, const Table& table) {
  bool has_scope = !table.scope;
  for (size_t i = 0; !has_scope && i < key_columns_of(index).size(); ++i)
    has_scope = has_scope_at(index, i, table);
  return has_scope && is_reuse_index(index, table);
}

KeyPart make_part(Role role, const Column& column, Oid equality, Oid collation, Oid lowering) {
  KeyPart part{role, column, equality, collation, lowering, {}};
  fmgr_info(get_opcode(equality), &part.equals);
  return part;
}

// The key's parts name the table's own columns, even if the index is a partition's.
UniqueKey key_of(Relation index, const Table& table, Role role) {
  const Oid indexed = index->rd_index->indrelid;
  const AttrNumber code = table.code.number_in(indexed);
  const auto columns = key_columns_of(index);
  const auto parts = allocate<KeyPart>(columns.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_own =
        columns[i] == InvalidAttrNumber || (role == Role::code && columns[i] == code);
    const Column& own = role == Role::code ? table.code : table.url;
    parts[i] =
        make_part(is_own ? role : Role::tenant,
                  is_own ? own : find_column(table.id, get_attname(indexed, columns[i], false)),
                  equality_at(index, i), index->rd_indcollation[i],
                  is_own ? lowering_of(index, code) : InvalidOid);
  }
  return {RelationGetRelid(index), parts,
          role == Role::code ? RelationGetIndexPredicate(index) : NIL};
}

UniqueKey find_key(Relation relation, const Table& table, Role role,
                   bool (*fits)(Relation, const Table&)) {
  UniqueKey key;
  for_each_index(relation, [&](Relation index) {
    if (!key.is_indexed() && is_usable(index) && fits(index, table))
      key = key_of(index, table, role);
  });
  return key;
}

// Checks both our list of partitions and the catalogs. The catalogs omit a partition that is being
// detached, and our list omits one that has just been attached.
bool belongs_to(const Table& table, Oid relation) {
  return table.has_part(relation) || list_member_oid(get_partition_ancestors(relation), table.id);
}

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
  const char* text = copy_of(call_type_output(value->consttype, value->constvalue)).data();
  return {column_in(column), json_string_of(text)};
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
    appendStringInfo(json, "%s%s: %s", json->len == 0 ? "{" : ", ",
                     json_string_of(get_attname(table.id, value.column, false)), value.json);
  }
  return json->len == 0 ? nullptr : psprintf("%s}", json->data);
}

// Gives nullptr if no setting is needed, or would be enough, to use a partial index.
const char* advice_on_partial_index(Relation part, const Table& table) {
  if (table.is_partitioned || table.is_remote) return nullptr;
  Table lowered = table;
  lowered.is_lowered = table.has_text_codes();
  const char* name = nullptr;
  List* condition = NIL;
  for_each_index(part, [&](Relation index) {
    if (is_partial(index) && is_usable(index) &&
        (has_code_and_scope(index, table) || has_code_and_scope(index, lowered))) {
      name = pstrdup(RelationGetRelationName(index));
      condition = RelationGetIndexPredicate(index);
    }
  });
  if (name == nullptr || holds_for_live_rows(table, condition)) return nullptr;
  if (const char* live_when = write_live_when(table, condition)) {
    return psprintf(
        "To use the partial index \"%s\", say that only its rows are live, by adding %s to the "
        "setting live_when.",
        name, live_when);
  }
  return psprintf(
      "To use the partial index \"%s\", the setting live_when must imply its condition, but it can "
      "only require values of columns.",
      name);
}

// The name of a unique constraint WITHOUT OVERLAPS that holds the code, or nullptr.
const char* find_temporal_index_on_codes(Relation relation, const Table& table) {
  const char* name = nullptr;
  for_each_index(relation, [&](Relation index) {
    if (index->rd_index->indisexclusion && role_of(index, table) == IndexRole::code)
      name = pstrdup(RelationGetRelationName(index));
  });
  return name;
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

UniqueKey find_code_key(Relation relation, const Table& table) {
  return find_key(relation, table, Role::code, [](Relation index, const Table& of) {
    return !is_partial(index) && has_code_and_scope(index, of);
  });
}

UniqueKey find_partial_code_key(Relation relation, const Table& table) {
  return find_key(relation, table, Role::code, [](Relation index, const Table& of) {
    return is_partial(index) && has_code_and_scope(index, of) &&
           holds_for_live_rows(of, RelationGetIndexPredicate(index));
  });
}

UniqueKey find_any_code_key(Relation relation, const Table& table) {
  return find_key(relation, table, Role::code, has_code_and_scope);
}

UniqueKey find_reuse_key(Relation relation, const Table& table) {
  return find_key(relation, table, Role::digest, is_scoped_reuse_index);
}

UniqueKey usual_key(const Table& table, Role role) {
  const auto equality_of = [](Oid type) {
    return lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr;
  };
  const auto parts = allocate<KeyPart>(table.scope ? 2 : 1);
  if (table.scope) {
    parts.front() = make_part(Role::tenant, table.scope, equality_of(table.scope.type),
                              table.scope.collation, InvalidOid);
  }
  const Oid lowering = OidIsValid(table.lowering) ? table.lowering : table.code.collation;
  parts.back() = role == Role::digest
                     ? make_part(role, table.url, equality_of(BYTEAOID), InvalidOid, InvalidOid)
                     : make_part(role, table.code, equality_of(table.code.type),
                                 table.is_lowered ? lowering : table.code.collation,
                                 table.is_lowered ? lowering : InvalidOid);
  return {InvalidOid, parts};
}

Column find_likely_scope(Relation relation, const Table& table) {
  Column found;
  const Oid id = RelationGetRelid(relation);
  for_each_index(relation, [&](Relation index) {
    if (key_columns_of(index).size() != 2 || role_of(index, table) != IndexRole::code) return;
    for (const AttrNumber column : key_columns_of(index)) {
      if (column > 0 && column != table.code.number_in(id) && column != table.url.number_in(id)) {
        found = column_at(id, column);
      }
    }
  });
  return found;
}

IndexRole role_of(Relation index, const Table& table) {
  if (RelationGetRelid(index) == table.code_key.index) return IndexRole::code;
  if (RelationGetRelid(index) == table.reuse_key.index) return IndexRole::reuse;
  if (!index->rd_index->indisunique) return IndexRole::other;
  if (is_reuse_index(index, table)) return IndexRole::reuse;
  const AttrNumber code = table.code.number_in(index->rd_index->indrelid);
  const bool has_code = std::ranges::count(key_columns_of(index), code) > 0 ||
                        mentions_column(RelationGetIndexExpressions(index), code);
  return has_code ? IndexRole::code : IndexRole::other;
}

IndexRole violated_index(const Table& table, const ErrorData& error) {
  // On a local table, a violation with no index's name was raised by a trigger of the user's.
  const IndexRole nameless = table.is_remote ? IndexRole::unnamed : IndexRole::other;
  if (error.constraint_name == nullptr || error.schema_name == nullptr) {
    // The error from a shard has no index name, but its detail shows the key's expression in any
    // language.
    const std::string_view detail = error.detail != nullptr ? error.detail : "";
    const bool names_digest =
        detail.substr(0, detail.find(")=(")).find("url_digest(") != std::string_view::npos;
    return table.is_remote && names_digest ? IndexRole::reuse : nameless;
  }
  const Oid id =
      get_relname_relid(error.constraint_name, get_namespace_oid(error.schema_name, true));
  if (get_rel_relkind(id) != RELKIND_INDEX) return nameless;
  if (!belongs_to(table, table_of_shard(IndexGetRelation(id, true)))) return IndexRole::other;

  Relation index = try_relation_open(id, AccessShareLock);
  if (index == nullptr) return IndexRole::unnamed;
  const IndexRole role = role_of(index, table);
  relation_close(index, AccessShareLock);
  return role;
}

const char* write_index_key(const Table& table, const char* operand) {
  if (!table.scope) return psprintf("(%s)", operand);
  return psprintf("(%s, %s)%s", table.scope.quoted(), operand,
                  table.scope_may_be_null ? " NULLS NOT DISTINCT" : "");
}

void require_code_index(Relation part, const Table& table) {
  if (!find_code_key(part, table).is_indexed()) report_missing_index(part, table);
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
