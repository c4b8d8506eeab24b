#include "pg/store/table/column.h"

#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

bool is_scalar(Oid type) {
  const char kind = get_typtype(type);
  return (kind == TYPTYPE_BASE || kind == TYPTYPE_ENUM) && !OidIsValid(get_element_type(type)) &&
         type != JSONOID && type != JSONBOID;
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
  auto [number, type, modifier] = column_at(column.table, column.number).field;
  if (getBaseTypeAndTypmod(type, &modifier) != VARCHAROID || modifier < 0) return kMaxCodeLength;
  return std::min(modifier - VARHDRSZ, kMaxCodeLength);
}

bool caller_may(Oid table, AttrNumber column, AclMode rights) {
  const AclMode missing = rights & ~pg_class_aclmask(table, GetUserId(), rights, ACLMASK_ALL);
  const auto is_granted_on_column = [&](AclMode right) {
    return (missing & right) == 0 ||
           pg_attribute_aclcheck(table, column, GetUserId(), right) == ACLCHECK_OK;
  };
  return is_granted_on_column(ACL_SELECT) && is_granted_on_column(ACL_INSERT) &&
         is_granted_on_column(ACL_UPDATE);
}

Column column_at(Oid table, AttrNumber number) {
  Oid type = InvalidOid;
  int32 modifier = -1;
  Oid collation = InvalidOid;
  get_atttypetypmodcoll(table, number, &type, &modifier, &collation);
  const Oid base = getBaseType(type);
  return {number,    get_attname(table, number, false), base, base != type,
          collation, {number, type, modifier}};
}

Column find_column(Oid table, const char* name) {
  if (name == nullptr) return {};
  const AttrNumber number = get_attnum(table, name);
  return number > 0 ? column_at(table, number) : Column{};
}

Column find_column(Oid table, std::string_view name) {
  return name.size() < NAMEDATALEN ? find_column(table, copy_of(name).data()) : Column{};
}

Column require_column(Oid table, std::string_view name) {
  const Column column = find_column(table, name);
  if (!column) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of table %s does not exist", excerpt(name),
                   qualified_name_of(table)));
  }
  return column;
}

void require_time_type(const Column& column, const char* table) {
  if (is_time_type(column.type)) return;
  ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
          errmsg("column \"%s\" of table %s must be a timestamp or a date", column.name, table));
}

bool is_generated(Oid table, const Column& column) {
  return column && get_attgenerated(table, column.number) != '\0';
}

bool mentions_column(void* expression, AttrNumber column) {
  Bitmapset* columns = nullptr;
  pull_varattnos(static_cast<Node*>(expression), 1, &columns);
  return bms_is_member(column - FirstLowInvalidHeapAttributeNumber, columns);
}

void for_each_domain(Oid type, FunctionRef<void(const FormData_pg_type&)> visit) {
  while (get_typtype(type) == TYPTYPE_DOMAIN) {
    const auto domain = catalog_row<FormData_pg_type>(TYPEOID, type);
    visit(domain);
    type = domain.typbasetype;
  }
}

bool is_not_null(Relation table, const Column& column) {
  bool holds = has_valid_not_null(table, column.number);
  // A domain's NOT NULL cannot be NOT VALID.
  for_each_domain(column.field.type,
                  [&](const FormData_pg_type& domain) { holds |= domain.typnotnull; });
  return holds;
}

bool refuses_null(Relation table, const Column& column) {
  return TupleDescAttr(table->rd_att, column.number - 1)->attnotnull || is_not_null(table, column);
}

Default kind_of_default(Relation table, const Column& column) {
  Node* expression = build_column_default(table, column.number);
  if (expression == nullptr) return Default::none;
  if (IsA(expression, Const)) return Default::constant;
  return contain_volatile_functions(expression) ? Default::new_each_time : Default::stable;
}

NullableDatum evaluate_default(Oid table, const Column& column) {
  Relation relation = table_open(table, NoLock);
  const FormData_pg_attribute attribute = *TupleDescAttr(relation->rd_att, column.number - 1);
  Node* expression =
      attribute.attgenerated == '\0' ? build_column_default(relation, column.number) : nullptr;

  NullableDatum result = kNull;
  if (expression != nullptr) {
    EState* executor = CreateExecutorState();
    const Datum value =
        ExecEvalExprSwitchContext(ExecPrepareExpr(reinterpret_cast<Expr*>(expression), executor),
                                  GetPerTupleExprContext(executor), &result.isnull);
    if (!result.isnull) result.value = datumCopy(value, attribute.attbyval, attribute.attlen);
    FreeExecutorState(executor);
  }
  // The table stays open until here, so that the default expression cannot alter it.
  table_close(relation, NoLock);
  return result;
}

Datum NamedField::read(std::string_view text) {
  if (field.type == TEXTOID) return text_of(text);
  return InputFunctionCall(&input, const_cast<char*>(copy_of(text).data()), input_parameter,
                           field.modifier);
}

NamedField& FieldCache::named(Oid table, std::string_view name) {
  const auto known = elements_of<NamedField>(fields_);
  const auto place = std::ranges::lower_bound(known, name, {}, &NamedField::name);
  if (place != known.end() && (*place)->name == name) return **place;
  const Field field = require_column(table, name).field;
  return *in_context(context_, [&] {
    auto& found =
        make<NamedField>(copy_of(name), field, is_scalar(field.type), InvalidOid, FmgrInfo{});
    Oid input = InvalidOid;
    getTypeInputInfo(field.type, &input, &found.input_parameter);
    fmgr_info(input, &found.input);
    fields_ = list_insert_nth(fields_, static_cast<int>(place - known.begin()), &found);
    return &found;
  });
}

}  // namespace shortcode
