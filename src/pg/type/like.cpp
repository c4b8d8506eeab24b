// Letter case and LIKE on a code: the match, the part of an index that it needs, and row estimates.
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Only ASCII letters change case, whatever the locale.
template <typename Convert>
Datum converted_copy(Datum datum, Convert convert) {
  text* copy = DatumGetTextPCopy(datum);
  for (char& c : std::span(VARDATA(copy), VARSIZE(copy) - VARHDRSZ)) c = convert(c);
  return PointerGetDatum(copy);
}

bool is_like(FunctionCallInfo fcinfo) {
  const Datum code = converted_copy(PG_GETARG_DATUM(0), to_lower);
  const Datum pattern = converted_copy(PG_GETARG_DATUM(1), to_lower);
  return DatumGetBool(DirectFunctionCall2Coll(textlike, C_COLLATION_OID, code, pattern));
}

// What every code that matches a pattern starts with, in lower case.
struct Prefix {
  std::string_view text;
  bool is_whole_code;
};

// No code is empty, so this finds no row.
constexpr Prefix kNoMatch = {"", true};

Prefix prefix_of(std::string_view pattern, CodeBuffer& buffer) {
  size_t size = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    // A backslash at the very end is an error, which the match itself reports.
    const bool ends_prefix =
        pattern[i] == '\\' ? ++i == pattern.size() : pattern[i] == '%' || pattern[i] == '_';
    if (ends_prefix) return {{buffer.data(), size}, false};
    if (size == buffer.size() || !is_code_character(pattern[i])) return kNoMatch;
    buffer[size++] = to_lower(pattern[i]);
  }
  return {{buffer.data(), size}, true};
}

// Conditions that every match meets. The scan still applies the pattern to the rows that they find.
List* index_conditions(const SupportRequestIndexCondition& request) {
  if (!is_opclause(request.node) || request.indexarg != 0) return NIL;
  Node* code = get_leftop(request.node);
  Node* operand = get_rightop(request.node);
  if (!IsA(operand, Const)) return NIL;
  const Const* pattern = castNode(Const, operand);
  if (pattern->constisnull) return NIL;

  // Codes with the same prefix are sure to be adjacent only in the type's own operator family.
  const TypeCacheEntry* type = lookup_type_cache(exprType(code), TYPECACHE_BTREE_OPFAMILY);
  if (request.opfamily != type->btree_opf) return NIL;

  // The bound is text, since it need not be a valid code.
  const auto condition = [&](int16 strategy, std::string_view bound) {
    const Oid comparison =
        get_opfamily_member(request.opfamily, type->btree_opintype, TEXTOID, strategy);
    Const* value = makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1, text_of(bound), false, false);
    return make_opclause(comparison, BOOLOID, false, reinterpret_cast<Expr*>(code), &value->xpr,
                         InvalidOid, request.indexcollation);
  };

  CodeBuffer buffer;
  const Prefix prefix = prefix_of(view_of(pattern->constvalue), buffer);
  if (prefix.is_whole_code) return lappend(NIL, condition(BTEqualStrategyNumber, prefix.text));
  if (prefix.text.empty()) return NIL;

  List* conditions = lappend(NIL, condition(BTGreaterEqualStrategyNumber, prefix.text));
  // The upper bound is the prefix with its last byte raised by one. That byte is never a capital,
  // so folding case leaves it alone.
  ++buffer[prefix.text.size() - 1];
  return lappend(conditions, condition(BTLessStrategyNumber, prefix.text));
}

double share_of_nulls(PlannerInfo* planner, Node* expression, int relation) {
  VariableStatData column;
  examine_variable(planner, expression, relation, &column);
  if (!HeapTupleIsValid(column.statsTuple)) return 0;
  const double share =
      reinterpret_cast<Form_pg_statistic>(GETSTRUCT(column.statsTuple))->stanullfrac;
  column.freefunc(column.statsTuple);
  return share;
}

}  // namespace

SQL_FUNCTION(lower) {
  return converted_copy(PG_GETARG_DATUM(0), to_lower);
}

SQL_FUNCTION(upper) {
  return converted_copy(PG_GETARG_DATUM(0), to_upper);
}

SQL_FUNCTION(like) {
  PG_RETURN_BOOL(is_like(fcinfo));
}

SQL_FUNCTION(not_like) {
  PG_RETURN_BOOL(!is_like(fcinfo));
}

SQL_FUNCTION(like_support) {
  auto* request = reinterpret_cast<Node*>(PG_GETARG_POINTER(0));
  if (!IsA(request, SupportRequestIndexCondition)) return 0;
  PG_RETURN_POINTER(index_conditions(*castNode(SupportRequestIndexCondition, request)));
}

// Estimates NOT LIKE as the rows that are neither matched by LIKE nor NULL. PostgreSQL's nlikesel
// would ignore the statistics of our type.
SQL_FUNCTION(not_like_selectivity) {
  auto* planner = reinterpret_cast<PlannerInfo*>(PG_GETARG_POINTER(0));
  const Oid like = get_negator(PG_GETARG_OID(1));
  auto* operands = reinterpret_cast<List*>(PG_GETARG_POINTER(2));
  const int relation = PG_GETARG_INT32(3);

  const double matches = DatumGetFloat8(DirectFunctionCall4Coll(
      matchingsel, PG_GET_COLLATION(), PointerGetDatum(planner), ObjectIdGetDatum(like),
      PointerGetDatum(operands), Int32GetDatum(relation)));
  const double nulls = share_of_nulls(planner, static_cast<Node*>(linitial(operands)), relation);
  PG_RETURN_FLOAT8(std::clamp(1 - matches - nulls, 0.0, 1.0));
}

}  // namespace shortcode
