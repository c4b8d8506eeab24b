#include "pg/store/write/heap_plan.h"

#include "pg/support/memory.h"

extern "C" {
#include <nodes/makefuncs.h>
#include <optimizer/optimizer.h>
#include <parser/parse_coerce.h>
#include <parser/parse_collate.h>
#include <rewrite/rewriteHandler.h>
#include <utils/plancache.h>
#include <utils/typcache.h>
}

namespace shortcode {
namespace {

Node* assigned_to(const FormData_pg_attribute& column, void* value, Oid type) {
  Node* cast =
      coerce_to_target_type(nullptr, static_cast<Node*>(value), type, column.atttypid,
                            column.atttypmod, COERCION_ASSIGNMENT, COERCE_IMPLICIT_CAST, -1);
  if (cast == nullptr) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" cannot take a value of type %s", NameStr(column.attname),
                   format_type_be(type)));
  }
  assign_expr_collations(nullptr, cast);
  return cast;
}

Node* given_value(const FormData_pg_attribute& column, const Field& field) {
  CaseTestExpr* placeholder = makeNode(CaseTestExpr);
  placeholder->typeId = field.type;
  placeholder->typeMod = field.modifier;
  placeholder->collation = get_typcollation(field.type);
  return assigned_to(column, placeholder, field.type);
}

Node* default_value(Relation table, const FormData_pg_attribute& column) {
  if (column.attisdropped || column.attgenerated != '\0') {
    return reinterpret_cast<Node*>(makeNullConst(INT4OID, -1, InvalidOid));
  }
  if (Node* expression = build_column_default(table, column.attnum)) return expression;

  // A domain may refuse NULL.
  const Oid base = getBaseType(column.atttypid);
  return assigned_to(column, makeNullConst(base, -1, column.attcollation), base);
}

bool has_volatile_check(Oid type) {
  if (get_typtype(type) != TYPTYPE_DOMAIN) return false;
  // The type cache keeps a pointer to it until this context goes.
  auto& domain = make<DomainConstraintRef>();
  InitDomainConstraintRef(type, &domain, CurrentMemoryContext, false);
  for (int i = 0; i < list_length(domain.constraints); ++i) {
    Expr* check = list_nth_node(DomainConstraintState, domain.constraints, i)->check_expr;
    if (contain_volatile_functions(reinterpret_cast<Node*>(check))) return true;
  }
  return false;
}

bool has_volatile_check(TupleDesc columns) {
  for (int i = 0; i < columns->natts; ++i) {
    if (has_volatile_check(TupleDescAttr(columns, i)->atttypid)) return true;
  }
  return columns->constr != nullptr &&
         std::ranges::any_of(
             std::span(columns->constr->check, columns->constr->num_check),
             [](const ConstrCheck& check) {
               return contain_volatile_functions(static_cast<Node*>(stringToNode(check.ccbin)));
             });
}

bool takes_values(const FormData_pg_attribute& column) {
  return column.attgenerated == '\0' && column.attidentity != ATTRIBUTE_IDENTITY_ALWAYS;
}

}  // namespace

bool HeapInsertPlan::is_valid() const {
  return expressions->is_valid;
}

Expr* HeapInsertPlan::expression_of(int position) const {
  return static_cast<Expr*>(list_nth(castNode(List, expressions->expr), position));
}

HeapInsertPlan* plan_heap_insert(Oid table, std::span<const Field> fields) {
  Relation relation = table_open(table, NoLock);
  const auto sources = allocate<int>(relation->rd_att->natts);
  List* expressions = NIL;
  bool is_possible = true;
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(relation->rd_att, i);
    const auto field = std::ranges::find(fields, column.attnum, &Field::number);
    const bool is_given = field != fields.end();
    is_possible &= !is_given || takes_values(column);
    sources[i] = is_given ? static_cast<int>(field - fields.begin()) : -1;
    expressions = lappend(expressions,
                          is_given ? given_value(column, *field) : default_value(relation, column));
  }
  CachedExpression* planned =
      is_possible ? GetCachedExpression(reinterpret_cast<Node*>(expressions)) : nullptr;
  const bool checks_may_read = has_volatile_check(relation->rd_att);
  table_close(relation, NoLock);
  if (planned == nullptr) return nullptr;
  const auto free = [](void* kept) { FreeCachedExpression(static_cast<CachedExpression*>(kept)); };
  on_reset_of(CurrentMemoryContext, free, planned);

  const auto columns = allocate<AttrNumber>(fields.size());
  std::ranges::transform(fields, columns.begin(), &Field::number);
  return &make<HeapInsertPlan>(
      copy_of(fields), TableAccess(table, ACL_INSERT, columns), sources, planned,
      checks_may_read || contain_volatile_functions_not_nextval(planned->expr));
}

}  // namespace shortcode
