#include "pg/store/table/usual_columns.h"

namespace shortcode {
namespace {

void for_each_usual_column(
    const Table& table,
    FunctionRef<void(const Column&, const ColumnName&, bool may_be_null)> visit) {
  Relation relation = table_open(table.id, NoLock);
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute& attribute = *TupleDescAttr(relation->rd_att, i);
    const ColumnName* usual =
        attribute.attisdropped ? nullptr : find_usual_column_name(NameStr(attribute.attname));
    if (usual == nullptr) continue;
    const Column column = column_at(table.id, attribute.attnum);
    const bool is_flag =
        usual->meaning == Meaning::dead_if_true || usual->meaning == Meaning::dead_if_false;
    if (is_flag ? column.type == BOOLOID : is_time_type(column.type))
      visit(column, *usual, !is_not_null(relation, column));
  }
  table_close(relation, NoLock);
}

}  // namespace

bool has_rule_for(const Table& table, const Column& column) {
  return std::ranges::any_of(table.live_when, [&](const Requirement& rule) {
    return rule.column.number == column.number;
  });
}

Column find_usual_time(const Table& table, Meaning meaning) {
  Column found;
  const ColumnName* best = nullptr;
  for_each_usual_column(table, [&](const Column& column, const ColumnName& usual, bool) {
    if (usual.meaning != meaning || (best != nullptr && best <= &usual) ||
        has_rule_for(table, column))
      return;
    best = &usual;
    found = column;
  });
  return found;
}

void for_each_usual_flag(const Table& table, FunctionRef<void(const Requirement&)> visit) {
  static constexpr std::array kOnlyNull = {kNull};
  static constexpr std::array kFalseOrNull = {present(0), kNull};
  static constexpr std::array kTrueOrNull = {present(1), kNull};
  // Elsewhere "active" may be about a user, whose activation code must work while it is false.
  const bool heeds_active = table.url || equal_ignoring_case(table.code.name, "code");
  for_each_usual_column(table, [&](const Column& column, const ColumnName& usual,
                                   bool may_be_null) {
    const auto require = [&](std::span<const NullableDatum> values) {
      visit({column, values.first(may_be_null ? values.size() : 1), BooleanEqualOperator, true});
    };
    if (usual.meaning == Meaning::dead_since && may_be_null) require(kOnlyNull);
    if (usual.meaning == Meaning::dead_if_true) require(kFalseOrNull);
    if (usual.meaning == Meaning::dead_if_false && heeds_active) require(kTrueOrNull);
  });
}

}  // namespace shortcode
