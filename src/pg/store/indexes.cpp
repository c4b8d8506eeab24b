#include "pg/store/indexes.h"

#include "pg/support/memory.h"
#include "pg/support/own_objects.h"

extern "C" {
#include <access/relation.h>
#include <catalog/index.h>
#include <catalog/partition.h>
#include <catalog/pg_am.h>
#include <utils/typcache.h>
}

namespace shortcode {
namespace {

using Role = KeyPart::Role;

bool decides_at_once(Relation index) {
  return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisunique &&
         index->rd_index->indimmediate;
}

std::span<const AttrNumber> key_columns_of(Relation index) {
  return {&index->rd_index->indkey.values[0], static_cast<size_t>(index->rd_index->indnkeyatts)};
}

bool is_column(void* expression, AttrNumber column) {
  auto* node = static_cast<Node*>(expression);
  while (IsA(node, RelabelType)) node = reinterpret_cast<Node*>(castNode(RelabelType, node)->arg);
  return IsA(node, Var) && castNode(Var, node)->varattno == column;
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

bool is_code_index(Relation index, const Table& table) {
  const auto columns = key_columns_of(index);
  return columns.size() == 1 && columns[0] == table.code.number_in(index->rd_index->indrelid) &&
         index->rd_indcollation[0] == table.code_collation && index->rd_opcintype[0] != BPCHAROID &&
         heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr);
}

KeyPart make_part(Role role, const Column& column, Oid equality, Oid collation) {
  KeyPart part{role, column, equality, collation, {}};
  fmgr_info(get_opcode(equality), &part.equals);
  return part;
}

UniqueKey reuse_key_of(Relation index, const Table& table) {
  const auto columns = key_columns_of(index);
  const auto parts = allocate<KeyPart>(columns.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const Oid type = index->rd_opcintype[i];
    const bool is_digest = columns[i] == InvalidAttrNumber;
    parts[i] =
        make_part(is_digest ? Role::digest : Role::tenant,
                  is_digest ? table.url : column_at(index->rd_index->indrelid, columns[i]),
                  get_opfamily_member(index->rd_opfamily[i], type, type, BTEqualStrategyNumber),
                  index->rd_indcollation[i]);
  }
  return {RelationGetRelid(index), parts};
}

// A partition that is being detached has left the catalogs' view, and one that has just been
// attached is not in ours yet.
bool belongs_to(const Table& table, Oid relation) {
  return table.has_part(relation) || list_member_oid(get_partition_ancestors(relation), table.id);
}

}  // namespace

void for_each_index(Relation relation, FunctionRef<void(Relation)> visit) {
  List* indexes = RelationGetIndexList(relation);
  for (int i = 0; i < list_length(indexes); ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    visit(index);
    index_close(index, AccessShareLock);
  }
  list_free(indexes);
}

UniqueKey find_code_key(Relation relation, const Table& table) {
  const Oid equality = lookup_type_cache(table.code.type, TYPECACHE_EQ_OPR)->eq_opr;
  UniqueKey key{InvalidOid, allocate<KeyPart>(1)};
  key.parts[0] = make_part(Role::code, table.code, equality, table.code_collation);
  for_each_index(relation, [&](Relation index) {
    if (!OidIsValid(key.index) && index->rd_index->indisvalid && decides_at_once(index) &&
        is_code_index(index, table)) {
      key.index = RelationGetRelid(index);
    }
  });
  return key;
}

UniqueKey find_reuse_key(Relation relation, const Table& table) {
  UniqueKey key;
  for_each_index(relation, [&](Relation index) {
    if (!OidIsValid(key.index) && index->rd_index->indisvalid && decides_at_once(index) &&
        is_reuse_index(index, table)) {
      key = reuse_key_of(index, table);
    }
  });
  return key;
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
  // A violation that a trigger raises by hand has no name either.
  const IndexRole nameless = table.is_remote ? IndexRole::unnamed : IndexRole::other;
  if (error.constraint_name == nullptr || error.schema_name == nullptr) return nameless;
  const Oid id =
      get_relname_relid(error.constraint_name, get_namespace_oid(error.schema_name, true));
  if (get_rel_relkind(id) != RELKIND_INDEX) return nameless;
  if (!belongs_to(table, IndexGetRelation(id, true))) return IndexRole::other;

  Relation index = try_relation_open(id, AccessShareLock);
  if (index == nullptr) return IndexRole::unnamed;
  const IndexRole role = role_of(index, table);
  relation_close(index, AccessShareLock);
  return role;
}

}  // namespace shortcode
