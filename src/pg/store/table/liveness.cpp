#include "pg/store/table/liveness.h"

#include "pg/store/table/indexes.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

Timestamp local_time_at(TimestampTz time, pg_tz* zone) {
  if (TIMESTAMP_NOT_FINITE(time)) return time;
  pg_tm parts{};
  fsec_t fraction = 0;
  int offset = 0;
  Timestamp local = 0;
  if (timestamp2tm(time, &offset, &parts, &fraction, nullptr, zone) != 0 ||
      tm2timestamp(&parts, fraction, nullptr, &local) != 0) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
  }
  return local;
}

// Comparing local times would not do, because the clocks go back once a year.
TimestampTz moment_of(Timestamp local, pg_tz* zone) {
  pg_tm parts{};
  fsec_t fraction = 0;
  if (TIMESTAMP_NOT_FINITE(local) ||
      timestamp2tm(local, nullptr, &parts, &fraction, nullptr, nullptr) != 0)
    return local;
  return local + DetermineTimeZoneOffset(&parts, zone) * USECS_PER_SEC;
}

Datum date_at(TimestampTz time, pg_tz* zone) {
  return DirectFunctionCall1(timestamp_date, TimestampGetDatum(local_time_at(time, zone)));
}

bool has_come(const Table& table, Oid type, Datum time) {
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  pg_tz* zone = table.time_zone != nullptr ? table.time_zone : session_timezone;
  if (type == DATEOID) return DatumGetDateADT(time) <= DatumGetDateADT(date_at(now, zone));
  return (type == TIMESTAMPOID ? moment_of(DatumGetTimestamp(time), zone)
                               : DatumGetTimestampTz(time)) <= now;
}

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

Column find_named_column(Table& table, std::string_view name, Setting setting) {
  const Column column = find_column(table.id, name);
  if (!column && !table.unmet_setting) {
    table.unmet_setting = setting;
    table.missing_column = excerpt(name);
  }
  return column;
}

Column find_time(Table& table, const Settings& settings, Setting setting, Meaning meaning) {
  if (const char* name = settings.column(setting)) return find_named_column(table, name, setting);
  if (settings.is_none(setting)) return {};
  const Column usual = settings.is_true("finds_times") ? find_usual_time(table, meaning) : Column{};
  if (usual || meaning != Meaning::expiry) return usual;
  return table.is_built_in ? find_named_column(table, "expires_at", setting)
                           : find_column(table.id, "expires_at");
}

Datum read_required_value(const Column& column, Oid type, int32 modifier, std::string_view text) {
  return with_error_context(
      [&] { errcontext("the value for \"%s\" in the setting live_when", column.name); },
      [&] { return call_type_input(type, modifier, text); });
}

[[noreturn]] void report_wrong_values(const Column& column) {
  ereport(
      ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
      errmsg("live_when must give column \"%s\" a string, a number, a boolean or null, or a list "
             "of those",
             column.name),
      errhint("For any other rule, name a generated column of type boolean."));
}

Requirement read_requirement(const Column& column, const JsonbValue& given) {
  const bool is_list = given.type == jbvBinary;
  if (is_list && (!JsonContainerIsArray(given.val.binary.data) ||
                  JsonContainerSize(given.val.binary.data) == 0))
    report_wrong_values(column);
  const auto values =
      allocate<NullableDatum>(is_list ? JsonContainerSize(given.val.binary.data) : 1);
  const Oid equality = lookup_type_cache(column.type, TYPECACHE_EQ_OPR)->eq_opr;
  for (uint32 i = 0; i < values.size(); ++i) {
    CHECK_FOR_INTERRUPTS();
    const JsonbValue& value =
        is_list ? *getIthJsonbValueFromContainer(given.val.binary.data, i) : given;
    if (value.type == jbvBinary) report_wrong_values(column);
    if (value.type != jbvNull && !OidIsValid(equality)) {
      ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
              errmsg("live_when names column \"%s\", but values of its type %s cannot be compared",
                     column.name, format_type_be(column.type)));
    }
    values[i] = value.type == jbvNull
                    ? kNull
                    : present(read_required_value(column, column.type, -1, text_in(value)));
  }
  return {column, values, equality, false};
}

void inspect_live_when(Table& table, const Settings& settings) {
  if (settings.is_none("live_when")) return;
  List* all = NIL;
  if (settings.is_set("live_when")) {
    Jsonb* object = DatumGetJsonbP(settings["live_when"]);
    if (!JB_ROOT_IS_OBJECT(object)) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("live_when must be an object"));
    }
    for_each_member(&object->root, [&](std::string_view name, const JsonbValue& value) {
      if (const Column column = find_named_column(table, name, "live_when"))
        all = lappend(all, &make<Requirement>(read_requirement(column, value)));
    });
  }
  if (settings.is_true("finds_flags")) {
    for_each_usual_flag(table, [&](const Requirement& usual) {
      const auto is_same = [&](const Requirement* named) {
        return named->column.number == usual.column.number;
      };
      if (std::ranges::none_of(elements_of<Requirement>(all), is_same))
        all = lappend(all, &make<Requirement>(usual));
    });
  }
  const auto requirements = allocate<Requirement>(list_length(all));
  std::ranges::transform(elements_of<Requirement>(all), requirements.begin(),
                         [](const Requirement* each) { return *each; });
  table.live_when = requirements;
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

// Expressions that are true of every row that has this value in the requirement's column.
List* facts_of(const Requirement& requirement, NullableDatum value) {
  const Column& column = requirement.column;
  List* facts = NIL;
  Oid type = column.type;
  if (value.isnull) {
    facts = lappend(facts, null_test(column, IS_NULL));
  } else {
    op_input_types(requirement.equality, &type, &type);
    if (IsPolymorphicType(type) || type == RECORDOID) type = column.type;
    Const* constant = makeConst(type, -1, column.collation, get_typlen(type), value.value, false,
                                get_typbyval(type));
    facts = lappend(facts,
                    make_opclause(requirement.equality, BOOLOID, false, operand_for(column, type),
                                  &constant->xpr, InvalidOid, column.collation));
  }
  if (type != BOOLOID) return facts;

  // PostgreSQL's prover does not know that "= true" implies IS TRUE and IS NOT FALSE, so they are
  // added.
  const bool is_true = !value.isnull && DatumGetBool(value.value);
  const bool is_false = !value.isnull && !is_true;
  for (const BoolTestType kind :
       {is_true ? IS_TRUE : IS_NOT_TRUE, is_false ? IS_FALSE : IS_NOT_FALSE}) {
    BooleanTest* test = makeNode(BooleanTest);
    test->arg = operand_for(column, type);
    test->booltesttype = kind;
    facts = lappend(facts, test);
  }
  return facts;
}

Expr* fact_of(const Requirement& requirement) {
  List* cases = NIL;
  for (const NullableDatum value : requirement.values)
    cases = lappend(cases, make_ands_explicit(facts_of(requirement, value)));
  return make_orclause(cases);
}

// Returns nullptr if the settings have no time_zone. The table's expiry and start must be known.
pg_tz* time_zone_of(const Table& table, const Settings& settings) {
  if (!settings.is_set("time_zone")) return nullptr;
  const char* name = TextDatumGetCString(settings["time_zone"]);
  // PostgreSQL would read "+02" or "UTC+2" as POSIX does, which is two hours behind UTC.
  const bool is_signed = strpbrk(name, "+-0123456789") != nullptr && name[0] != '<' &&
                         strchr(name, '/') == nullptr && strchr(name, ',') == nullptr;
  pg_tz* zone = pg_tzset(name);
  if (zone != nullptr && pg_tz_acceptable(zone) &&
      !(is_signed && settings.is_true("zone_given") && !is_utc(zone)))
    return zone;
  // A dump may bring a session's zone to a server that lacks it, and most spaces never use theirs.
  const auto needs_zone = [](Oid type) { return type == DATEOID || type == TIMESTAMPOID; };
  if (!settings.is_true("zone_given") && !needs_zone(table.expiry.type) &&
      !needs_zone(table.start.type))
    return nullptr;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("time_zone \"%s\" is not the name of a time zone", excerpt(name)),
          errhint("Give a name such as \"UTC\" or \"Europe/Berlin\"."));
}

// A date is good through its day.
bool has_expired(const Table& table, Datum expiry) {
  if (table.expiry.type != DATEOID || table.time_zone == nullptr)
    return has_come(table, table.expiry.type, expiry);
  return DatumGetDateADT(expiry) <
         DatumGetDateADT(date_at(GetCurrentStatementStartTimestamp(), table.time_zone));
}

}  // namespace

bool is_utc(const pg_tz* zone) {
  long offset = 0;  // NOLINT(google-runtime-int): PostgreSQL's function takes this type
  return pg_get_timezone_offset(zone, &offset) && offset == 0;
}

std::pair<Field, Datum> value_for_time(const Table& table, const Column& column, TimestampTz time) {
  if (table.time_zone == nullptr || (column.type != DATEOID && column.type != TIMESTAMPOID))
    return {{column.number, TIMESTAMPTZOID}, TimestampTzGetDatum(time)};
  return {{column.number, column.type},
          column.type == DATEOID ? date_at(time, table.time_zone)
                                 : TimestampGetDatum(local_time_at(time, table.time_zone))};
}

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

void inspect_liveness(Table& table, const Settings& settings) {
  inspect_live_when(table, settings);
  table.expiry = find_time(table, settings, "expires_column", Meaning::expiry);
  table.start = find_time(table, settings, "starts_column", Meaning::start);
  table.time_zone = time_zone_of(table, settings);
}

void require_liveness_columns(const Table& table) {
  if (table.unmet_setting) {
    const char* setting = table.unmet_setting->name();
    ereport(
        ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
        errmsg("column \"%s\" of table %s, which %s names, does not exist", table.missing_column,
               table.name, setting),
        errdetail("Without it, codes that are not live would work."),
        errhint("Give shortcode.define_space the setting %s again, with the column's name as it "
                "is now, or null for none.",
                setting));
  }
  if (table.index_misses_live_rows) report_missing_index(table_open(table.id, NoLock), table);
  if (table.expiry) require_time_type(table.expiry, table.name);
  if (table.start) require_time_type(table.start, table.name);
}

Datum fixed_live_when(const Table& table, Datum given) {
  constexpr int kUtc = 0;
  Datum fixed = given;
  for (const Requirement& requirement : table.live_when) {
    if (requirement.is_found) continue;
    const Column& column = requirement.column;
    const bool is_list = requirement.values.size() > 1;
    StringInfoData entry;
    initStringInfo(&entry);
    appendStringInfo(&entry, "{%s", json_string_of(column.name));
    const char* separator = is_list ? ": [" : ": ";
    for (const NullableDatum value : requirement.values) {
      // Raises an error if the column's length or domain refuses the value, because no row could
      // then have it.
      if (!value.isnull)
        read_required_value(column, column.field.type, column.field.modifier,
                            call_type_output(column.type, value.value));
      if (!is_time_type(column.type)) continue;
      appendStringInfo(&entry, "%s%s", std::exchange(separator, ", "),
                       value.isnull ? "null"
                                    : psprintf("\"%s\"", JsonEncodeDateTime(nullptr, value.value,
                                                                            column.type, &kUtc)));
    }
    if (!is_time_type(column.type)) continue;
    appendStringInfoString(&entry, is_list ? "]}" : "}");
    fixed = DirectFunctionCall2(jsonb_concat, fixed, call_type_input(JSONBOID, -1, entry.data));
  }
  return fixed;
}

bool meets(const Requirement& requirement, NullableDatum value) {
  return std::ranges::any_of(requirement.values, [&](NullableDatum wanted) {
    if (value.isnull || wanted.isnull) return value.isnull == wanted.isnull;
    if (requirement.column.type == BOOLOID)
      return DatumGetBool(value.value) == DatumGetBool(wanted.value);
    return DatumGetBool(OidFunctionCall2Coll(
        get_opcode(requirement.equality), requirement.column.collation, value.value, wanted.value));
  });
}

Status status_of_row(const Table& table, RowValues value_of) {
  for (const Requirement& requirement : table.live_when) {
    if (!meets(requirement, value_of(requirement.column))) return Status::disabled;
  }
  const auto time_in = [&](const Column& column) {
    return is_time_type(column.type) ? value_of(column) : kNull;
  };
  const NullableDatum expiry = time_in(table.expiry);
  if (!expiry.isnull && has_expired(table, expiry.value)) return Status::expired;
  const NullableDatum start = time_in(table.start);
  return start.isnull || has_come(table, table.start.type, start.value) ? Status::live
                                                                        : Status::not_started;
}

bool holds_for_live_rows(const Table& table, List* condition) {
  List* facts = lappend(NIL, null_test(table.code, IS_NOT_NULL));
  for (const Requirement& requirement : table.live_when)
    facts = lappend(facts, fact_of(requirement));

  // The index's condition has been simplified, so the facts must be too, or they would not match
  // it.
  Node* simplified = eval_const_expressions(nullptr, reinterpret_cast<Node*>(facts));
  return predicate_implied_by(condition, reinterpret_cast<List*>(simplified), false);
}

}  // namespace shortcode
