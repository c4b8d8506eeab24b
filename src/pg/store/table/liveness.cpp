#include "pg/store/table/liveness.h"

#include "pg/support/error_context.h"
#include "pg/support/json.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

Column require_named_column(const Table& table, std::string_view name, Setting setting) {
  const Column column = find_column(table.id, name);
  if (column) return column;
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
          errmsg("column \"%s\" of table %s, which %s names, does not exist", excerpt(name),
                 table.name, setting.name()),
          errdetail("Without it, codes that are not live would work."),
          errhint("Give shortcode.define_space the setting %s again, with the column's name as it "
                  "is now, or null for none.",
                  setting.name()));
}

Datum read_required_value(const Column& column, Oid type, int32 modifier, std::string_view text) {
  return with_error_context(
      [&] { errcontext("the value for \"%s\" in the setting live_when", column.name); },
      [&] { return read_as(type, modifier, text); });
}

Requirement read_requirement(const Table& table, std::string_view name, const JsonbValue& value) {
  const Column column = require_named_column(table, name, "live_when");
  if (value.type == jbvNull) return {column, kNull, InvalidOid};
  if (value.type == jbvBinary) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("live_when must give column \"%s\" one string, number or boolean, or null",
                   column.name),
            errhint("For a rule with several values, name a generated column of type boolean."));
  }
  const Oid equality = lookup_type_cache(column.type, TYPECACHE_EQ_OPR)->eq_opr;
  if (!OidIsValid(equality)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("live_when names column \"%s\", but values of its type %s cannot be compared",
                   column.name, format_type_be(column.type)));
  }
  return {column, present(read_required_value(column, column.type, -1, text_in(value))), equality};
}

bool has_come(Oid type, Datum time) {
  const PGFunction is_no_later = type == DATEOID        ? date_le_timestamptz
                                 : type == TIMESTAMPOID ? timestamp_le_timestamptz
                                                        : timestamp_le;
  return DatumGetBool(DirectFunctionCall2(
      is_no_later, time, TimestampTzGetDatum(GetCurrentStatementStartTimestamp())));
}

Expr* variable_for(const Column& column) {
  return reinterpret_cast<Expr*>(
      makeVar(1, column.number, column.field.type, column.field.modifier, column.collation, 0));
}

NullTest* null_test(const Column& column, NullTestType kind) {
  NullTest* test = makeNode(NullTest);
  test->arg = variable_for(column);
  test->nulltesttype = kind;
  return test;
}

// The column, as the parser would hand it to an operator that takes this type.
Expr* operand_for(const Column& column, Oid type) {
  if (column.field.type == type) return variable_for(column);
  return reinterpret_cast<Expr*>(
      makeRelabelType(variable_for(column), type, -1, column.collation, COERCE_IMPLICIT_CAST));
}

// Expressions that are true of every row that meets the requirement.
List* facts_of(const Requirement& requirement) {
  const auto& [column, value, equality] = requirement;
  if (value.isnull) return lappend(NIL, null_test(column, IS_NULL));

  Oid type = InvalidOid;
  op_input_types(equality, &type, &type);
  if (IsPolymorphicType(type) || type == RECORDOID) type = column.type;
  Const* constant = makeConst(type, -1, column.collation, get_typlen(type), value.value, false,
                              get_typbyval(type));
  List* facts = lappend(NIL, make_opclause(equality, BOOLOID, false, operand_for(column, type),
                                           &constant->xpr, InvalidOid, column.collation));
  if (type != BOOLOID) return facts;

  // PostgreSQL's prover does not know that "= true" implies IS TRUE and IS NOT FALSE, so they are
  // added.
  const bool is_true = DatumGetBool(value.value);
  for (const BoolTestType kind :
       {is_true ? IS_TRUE : IS_FALSE, is_true ? IS_NOT_FALSE : IS_NOT_TRUE}) {
    BooleanTest* test = makeNode(BooleanTest);
    test->arg = operand_for(column, type);
    test->booltesttype = kind;
    facts = lappend(facts, test);
  }
  return facts;
}

}  // namespace

void inspect_liveness(Table& table, const Settings& settings) {
  if (const char* name = settings.column("starts_column")) {
    table.start = require_named_column(table, name, "starts_column");
    require_time_type(table.start, table.name);
  }
  if (!settings.is_set("live_when")) return;
  Jsonb* object = DatumGetJsonbP(settings["live_when"]);
  if (!JB_ROOT_IS_OBJECT(object)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("live_when must be an object"));
  }
  const auto requirements = allocate<Requirement>(JB_ROOT_COUNT(object));
  auto next = requirements.begin();
  for_each_member(&object->root, [&](std::string_view name, const JsonbValue& value) {
    *next++ = read_requirement(table, name, value);
  });
  table.live_when = requirements;
}

Datum fixed_live_when(const Table& table, Datum given) {
  constexpr int kUtc = 0;
  Datum fixed = given;
  for (const auto& [column, value, equality] : table.live_when) {
    if (value.isnull) continue;
    // Raises an error if the column's length or domain refuses the value, because no row could then
    // be live.
    read_required_value(column, column.field.type, column.field.modifier,
                        write_as(column.type, value.value));
    if (!is_time_type(column.type)) continue;
    StringInfoData entry;
    initStringInfo(&entry);
    appendStringInfoChar(&entry, '{');
    escape_json(&entry, column.name);
    appendStringInfo(&entry, ": \"%s\"}",
                     JsonEncodeDateTime(nullptr, value.value, column.type, &kUtc));
    fixed = DirectFunctionCall2(jsonb_concat, fixed, read_as(JSONBOID, -1, entry.data));
  }
  return fixed;
}

bool meets(const Requirement& requirement, NullableDatum value) {
  if (value.isnull || requirement.value.isnull) return value.isnull == requirement.value.isnull;
  return DatumGetBool(OidFunctionCall2Coll(get_opcode(requirement.equality),
                                           requirement.column.collation, value.value,
                                           requirement.value.value));
}

Status status_of_row(const Table& table, RowValues value_of) {
  for (const Requirement& requirement : table.live_when) {
    if (!meets(requirement, value_of(requirement.column))) return Status::disabled;
  }
  const NullableDatum expiry = is_time_type(table.expiry.type) ? value_of(table.expiry) : kNull;
  if (!expiry.isnull && has_come(table.expiry.type, expiry.value)) return Status::expired;
  const NullableDatum start = table.start ? value_of(table.start) : kNull;
  return start.isnull || has_come(table.start.type, start.value) ? Status::live
                                                                 : Status::not_started;
}

bool holds_for_live_rows(const Table& table, List* condition) {
  List* facts = lappend(NIL, null_test(table.code, IS_NOT_NULL));
  for (const Requirement& requirement : table.live_when)
    facts = list_concat(facts, facts_of(requirement));

  // The index's condition has been simplified, so the facts must be too, or they would not match
  // it.
  Node* simplified = eval_const_expressions(nullptr, reinterpret_cast<Node*>(facts));
  return predicate_implied_by(condition, reinterpret_cast<List*>(simplified), false);
}

}  // namespace shortcode
