#include "pg/store/write/expressions.h"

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

  // The NULL is cast to the column's type, because a domain may refuse it.
  const Oid base = getBaseType(column.atttypid);
  return assigned_to(column, makeNullConst(base, -1, column.attcollation), base);
}

}  // namespace

Expr* ColumnExpressions::planned(Relation table, AttrNumber column, const Field* given) {
  if (columns_.empty())
    columns_ =
        in_context(context_, [&] { return allocate<std::array<Kept, 2>>(table->rd_att->natts); });
  Kept& kept = columns_[column - 1][given != nullptr ? 1 : 0];
  const Field field = given != nullptr ? *given : Field{};
  if (kept.planned != nullptr && kept.given == field) return kept.planned;

  const FormData_pg_attribute& attribute = *TupleDescAttr(table->rd_att, column - 1);
  Node* expression =
      given != nullptr ? given_value(attribute, field) : default_value(table, attribute);
  // The planner inlines and folds users' functions under the search path and role of the moment. So
  // an expression with a user's function or domain is planned again for each insert, as COPY does.
  List* relations = NIL;
  List* called = NIL;
  List* planned_away = NIL;  // domains, and functions that default arguments call
  bool has_row_security = false;
  extract_query_dependencies(expression, &relations, &called, &has_row_security);
  Expr* planned =
      expression_planner_with_deps(reinterpret_cast<Expr*>(expression), &relations, &planned_away);
  if (kept.planned == nullptr && called == NIL && planned_away == NIL) {
    void* copy = in_context(context_, [&] { return copyObjectImpl(planned); });
    kept = {field, static_cast<Expr*>(copy)};
  }
  return planned;
}

}  // namespace shortcode
