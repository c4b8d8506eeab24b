#include "pg/space/layout.h"

#include "pg/support/memory.h"

extern "C" {
#include <catalog/index.h>
#include <catalog/pg_am.h>
#include <rewrite/rewriteHandler.h>
}

namespace shortcode {
namespace {

// Constants and built-in functions, which also cannot change under a kept copy.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the expression
bool needs_no_planner(const void* expression) {
  check_stack_depth();
  if (IsA(expression, Const) || IsA(expression, SQLValueFunction) ||
      IsA(expression, NextValueExpr)) {
    return true;
  }
  const auto* call = static_cast<const FuncExpr*>(expression);
  if (!IsA(call, FuncExpr) || call->funcid >= FirstGenbkiObjectId ||
      list_length(call->args) != get_func_nargs(call->funcid)) {
    return false;
  }
  for (int i = 0; i < list_length(call->args); ++i) {
    if (!needs_no_planner(list_nth(call->args, i))) return false;
  }
  return true;
}

bool is_false(const Expr* expression) {
  const Const* constant = as_constant(expression);
  return constant != nullptr && !DatumGetBool(constant->constvalue);
}

bool read_defaults(Relation relation, const Table& table, Layout& layout) {
  layout.defaults = allocate<Expr*>(relation->rd_att->natts);
  for (int number = 1; number <= relation->rd_att->natts; ++number) {
    const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, number - 1);
    if (column->attisdropped) continue;
    const bool is_cut_to_size =
        column->atttypmod >= 0 && (number == table.url.number || number == table.expiry.number);
    if (is_cut_to_size || column->attgenerated != '\0' ||
        get_typtype(column->atttypid) == TYPTYPE_DOMAIN) {
      return false;
    }
    if (number == table.code.number) continue;
    Node* expression = build_column_default(relation, number);
    if (expression != nullptr && !needs_no_planner(expression)) return false;
    layout.defaults[number - 1] = reinterpret_cast<Expr*>(expression);
  }
  return !OidIsValid(table.reuse_index) || is_false(layout.defaults[table.reusable.number - 1]);
}

bool read_indexes(Relation relation, const Table& table, Layout& layout) {
  List* ids = list_delete_oid(RelationGetIndexList(relation), table.reuse_index);
  layout.index_ids = allocate<Oid>(list_length(ids));
  layout.indexes = allocate<IndexInfo*>(list_length(ids));
  for (int i = 0; i < list_length(ids); ++i) {
    layout.index_ids[i] = list_nth_oid(ids, i);
    Relation index = index_open(layout.index_ids[i], AccessShareLock);
    const bool is_simple = index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisvalid &&
                           index->rd_index->indimmediate && !index->rd_index->indisexclusion;
    IndexInfo* info = layout.indexes[i] = BuildIndexInfo(index);
    index_close(index, AccessShareLock);
    if (!is_simple || info->ii_Expressions != NIL || info->ii_Predicate != NIL) return false;
  }
  return true;
}

std::optional<Layout> read_layout(Relation relation, const Table& table) {
  const TriggerDesc* triggers = relation->trigdesc;
  const bool has_insert_triggers =
      triggers != nullptr &&
      (triggers->trig_insert_before_row || triggers->trig_insert_after_row ||
       triggers->trig_insert_before_statement || triggers->trig_insert_after_statement);
  if (!table.is_plain || table.may_rewrite_rows || has_insert_triggers ||
      relation->rd_rel->relam != HEAP_TABLE_AM_OID || relation->rd_rel->relispartition ||
      relation->rd_rel->relchecks > 0) {
    return std::nullopt;
  }
  Layout layout;
  if (!read_defaults(relation, table, layout) || !read_indexes(relation, table, layout)) {
    return std::nullopt;
  }
  return layout;
}

}  // namespace

std::optional<Layout> find_bare_layout(const Table& table) {
  Relation relation = table_open(table.id, NoLock);
  const auto layout = read_layout(relation, table);
  table_close(relation, NoLock);
  return layout;
}

}  // namespace shortcode
