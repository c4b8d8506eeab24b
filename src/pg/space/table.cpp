#include "pg/space/table.h"

#include "core/code.h"
#include "pg/support/memory.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"

extern "C" {
#include <catalog/dependency.h>
#include <catalog/pg_am.h>
#include <catalog/pg_inherits.h>
#include <catalog/pg_operator.h>
#include <commands/extension.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <utils/typcache.h>
}

namespace shortcode {
namespace {

void for_each_index(Relation table, FunctionRef<void(Relation)> visit) {
  List* indexes = RelationGetIndexList(table);
  for (int i = 0; i < list_length(indexes); ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    visit(index);
    index_close(index, AccessShareLock);
  }
  list_free(indexes);
}

bool decides_at_once(Relation index) {
  return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisunique &&
         index->rd_index->indimmediate && index->rd_index->indisvalid;
}

bool has_only_key(Relation index, AttrNumber column) {
  return index->rd_index->indnkeyatts == 1 && index->rd_index->indkey.values[0] == column;
}

bool is_column(void* expression, const Column& column) {
  auto* node = static_cast<Node*>(expression);
  while (IsA(node, RelabelType)) node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
  return IsA(node, Var) && castNode(Var, node)->varattno == column.number;
}

bool is_reuse_index(Relation index, const Table& table) {
  if (!decides_at_once(index)) return false;
  List* expressions = RelationGetIndexExpressions(index);
  List* conditions = RelationGetIndexPredicate(index);
  if (list_length(expressions) != 1 || list_length(conditions) != 1) return false;
  const auto* call = static_cast<FuncExpr*>(linitial(expressions));
  return IsA(call, FuncExpr) && call->funcid == own_function("url_digest", TEXTOID) &&
         is_column(linitial(call->args), table.url) &&
         is_column(linitial(conditions), table.reusable);
}

Column column_at(Oid table, AttrNumber number) {
  return {number, get_attname(table, number, false), getBaseType(get_atttype(table, number))};
}

std::span<Tenant> tenants_of(Relation index) {
  const std::span<Tenant> tenants = allocate<Tenant>(index->rd_index->indnkeyatts - 1);
  size_t count = 0;
  for (int key = 0; key < index->rd_index->indnkeyatts; ++key) {
    const AttrNumber number = index->rd_index->indkey.values[key];
    if (number == InvalidAttrNumber) continue;
    const Oid type = index->rd_opcintype[key];
    tenants[count++] = {
        column_at(index->rd_index->indrelid, number),
        get_opfamily_member(index->rd_opfamily[key], type, type, BTEqualStrategyNumber)};
  }
  return tenants;
}

const char* qualified_operator(Oid id) {
  HeapTuple row = SearchSysCache1(OPEROID, ObjectIdGetDatum(id));
  if (row == nullptr) elog(ERROR, "cache lookup failed for operator %u", id);
  const auto* entry = reinterpret_cast<Form_pg_operator>(GETSTRUCT(row));
  const char* name =
      psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(entry->oprnamespace)),
               NameStr(entry->oprname));
  ReleaseSysCache(row);
  return name;
}

void inspect_code(Relation relation, Table& table) {
  const bool is_shortcode = table.code.type == shortcode_type();
  if (!is_shortcode && table.code.type != TEXTOID && table.code.type != VARCHAROID) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of table %s has type %s, which cannot hold codes",
                   table.code.name, table.name, format_type_be(table.code.type)),
            errhint("Use shortcode, text or varchar."));
  }
  if (!is_shortcode) table.code.type = TEXTOID;
  TypeCacheEntry* type =
      lookup_type_cache(table.code.type, TYPECACHE_EQ_OPR | TYPECACHE_EQ_OPR_FINFO);
  table.code_equality = qualified_operator(type->eq_opr);
  table.code_equals = allocate<FmgrInfo>(1).data();
  fmgr_info_copy(table.code_equals, &type->eq_opr_finfo, CurrentMemoryContext);
  table.code_collation = TupleDescAttr(relation->rd_att, table.code.number - 1)->attcollation;
  table.heeds_case = !is_shortcode && get_collation_isdeterministic(table.code_collation);
}

void inspect_indexes(Relation relation, Table& table) {
  table.code_index = find_code_index(relation, table.code.number);
  table.takes_on_conflict =
      OidIsValid(table.code_index) && !table.is_remote && relation->rd_rules == nullptr;
  for_each_index(relation, [&](Relation index) {
    if (!index->rd_index->indimmediate) {
      table.has_deferrable_index = true;
      table.takes_on_conflict &= !has_only_key(index, table.code.number);
    }
    if (!OidIsValid(table.reuse_index) && is_reuse_index(index, table)) {
      table.reuse_index = RelationGetRelid(index);
      table.tenants = tenants_of(index);
    }
    // Such an index may lack rows that an old snapshot sees, and only the planner can tell.
    const Oid id = RelationGetRelid(index);
    if ((id == table.code_index || id == table.reuse_index) && index->rd_index->indcheckxmin) {
      table.is_plain = false;
    }
  });
  table.is_plain &= OidIsValid(table.code_index);
}

bool has_foreign_parts(Oid table) {
  List* parts = find_all_inheritors(table, NoLock, nullptr);
  for (int i = 0; i < list_length(parts); ++i) {
    if (get_rel_relkind(list_nth_oid(parts, i)) == RELKIND_FOREIGN_TABLE) return true;
  }
  return false;
}

TransactionId last_alteration_of(Oid table) {
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
  if (row == nullptr) elog(ERROR, "cache lookup failed for relation %u", table);
  const TransactionId transaction = HeapTupleHeaderGetXmin(row->t_data);
  ReleaseSysCache(row);
  return transaction;
}

bool is_generated(Oid table, const Column& column) {
  return column && get_attgenerated(table, column.number) != '\0';
}

}  // namespace

std::optional<CodeColumn> find_code_column(Oid sequence) {
  Oid table = InvalidOid;
  int32 number = 0;
  if (get_rel_relkind(sequence) != RELKIND_SEQUENCE ||
      !sequenceIsOwned(sequence, DEPENDENCY_AUTO, &table, &number) || number < 1) {
    return std::nullopt;
  }
  return CodeColumn{table, static_cast<AttrNumber>(number)};
}

int length_limit_of(CodeColumn column) {
  Oid type = InvalidOid;
  int32 modifier = -1;
  Oid collation = InvalidOid;
  get_atttypetypmodcoll(column.table, column.number, &type, &modifier, &collation);
  if (getBaseTypeAndTypmod(type, &modifier) != VARCHAROID || modifier < 0) return kMaxCodeLength;
  return std::min(modifier - VARHDRSZ, kMaxCodeLength);
}

Column find_column(Oid table, const char* name) {
  const AttrNumber number = get_attnum(table, name);
  return number > 0 ? column_at(table, number) : Column{};
}

bool mentions_column(void* expression, AttrNumber column) {
  Bitmapset* columns = nullptr;
  pull_varattnos(static_cast<Node*>(expression), 1, &columns);
  return bms_is_member(column - FirstLowInvalidHeapAttributeNumber, columns);
}

bool Table::may_read_by_index() const {
  return is_plain && pg_class_aclcheck(id, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

const char* Table::code_condition(const char* operand) const {
  return psprintf("%s %s %s", code.quoted(), code_equality, operand);
}

ScanKeyData Table::code_key(Datum operand) const {
  ScanKeyData key;
  ScanKeyEntryInitializeWithInfo(&key, 0, 1, BTEqualStrategyNumber, InvalidOid, code_collation,
                                 code_equals, operand);
  return key;
}

Table inspect_table(CodeColumn code_column, const char* url_column) {
  Relation relation = table_open(code_column.table, NoLock);
  Table table{};
  table.id = code_column.table;
  table.schema = RelationGetNamespace(relation);
  table.altered_by = last_alteration_of(table.id);
  table.name = qualified_name_of(table.id);
  table.is_built_in = table.id == own_relation("links");
  table.is_partitioned = relation->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
  table.read_name = table.is_partitioned ? table.name : psprintf("ONLY %s", table.name);

  table.code = column_at(table.id, code_column.number);
  if (url_column != nullptr) table.url = find_column(table.id, url_column);
  table.expiry = find_column(table.id, "expires_at");
  table.reusable = find_column(table.id, "reusable");
  inspect_code(relation, table);

  table.has_foreign_parts = table.is_partitioned && has_foreign_parts(table.id);
  // A table that Citus distributes looks like an empty local one.
  table.is_remote = table.has_foreign_parts || OidIsValid(get_extension_oid("citus", true));
  table.has_row_security = relation->rd_rel->relrowsecurity;
  table.may_rewrite_rows =
      table.is_partitioned || table.is_remote || relation->rd_rules != nullptr ||
      (relation->trigdesc != nullptr && relation->trigdesc->trig_insert_before_row);
  table.is_plain = !table.is_partitioned && !table.is_remote && !table.has_row_security &&
                   !is_generated(table.id, table.url) && !is_generated(table.id, table.expiry) &&
                   (!table.expiry || table.expiry.type == TIMESTAMPTZOID);
  inspect_indexes(relation, table);
  table_close(relation, NoLock);
  return table;
}

Oid find_code_index(Relation table, AttrNumber column) {
  const Oid collation = TupleDescAttr(table->rd_att, column - 1)->attcollation;
  Oid found = InvalidOid;
  for_each_index(table, [&](Relation index) {
    if (!OidIsValid(found) && decides_at_once(index) && has_only_key(index, column) &&
        index->rd_indcollation[0] == collation && index->rd_opcintype[0] != BPCHAROID &&
        heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr)) {
      found = RelationGetRelid(index);
    }
  });
  return found;
}

}  // namespace shortcode
