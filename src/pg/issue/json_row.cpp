#include "pg/issue/json_row.h"

namespace shortcode {
namespace {

AttrNumber column_for_key(const Space& space, std::string_view key) {
  const Table& table = space.table();
  const AttrNumber number =
      key.size() < NAMEDATALEN ? get_attnum(table.id, copy_of(key).data()) : AttrNumber{0};
  if (number < 1) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of table %s does not exist", excerpt(key), table.name));
  }
  if (space.config.reuse && number == table.reusable.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("fields cannot set \"reusable\" in a space with reuse"));
  }
  return number;
}

const Row& convert(const Table& table, Datum object, std::span<Field> fields) {
  Relation relation = table_open(table.id, NoLock);
  TupleDesc record = CreateTemplateTupleDesc(static_cast<int>(fields.size()));
  AttrNumber position = 0;
  for (Field& field : fields) {
    const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, field.number - 1);
    field.type = column->atttypid;
    field.modifier = column->atttypmod;
    TupleDescInitEntry(record, ++position, NameStr(column->attname), field.type, field.modifier, 0);
  }
  table_close(relation, NoLock);

  FmgrInfo function;
  fmgr_info(F_JSONB_TO_RECORD, &function);
  ReturnSetInfo* result = makeNode(ReturnSetInfo);
  result->expectedDesc = record;
  LOCAL_FCINFO(call, 1);
  InitFunctionCallInfoData(*call, &function, 1, InvalidOid, nullptr,
                           reinterpret_cast<Node*>(result));
  call->args[0] = present(object);
  HeapTupleData tuple{};
  tuple.t_data = DatumGetHeapTupleHeader(FunctionCallInvoke(call));
  tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);

  const auto values = allocate<NullableDatum>(fields.size());
  position = 0;
  for (NullableDatum& value : values)
    value.value = heap_getattr(&tuple, ++position, record, &value.isnull);
  return make<Row>(fields, values.data());
}

}  // namespace

void read_json_row(const Space& space, Datum json, Item& item) {
  const Table& table = space.table();
  Jsonb* object = DatumGetJsonbP(json);
  if (!JB_ROOT_IS_OBJECT(object)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("fields must be a JSON object"),
            errhint("Its keys are column names, as in '{\"email\": \"a@example.com\"}'."));
  }
  const auto fields =
      allocate<Field>(std::min<size_t>(JB_ROOT_COUNT(object), MaxHeapAttributeNumber));
  size_t count = 0;
  for_each_member(&object->root, [&](std::string_view key, const JsonbValue& value) {
    const AttrNumber column = column_for_key(space, key);
    const bool is_null = value.type == jbvNull;
    if (column == table.code.number) {
      if (!is_null) item.set_alias(text_in(value));
    } else if (column == table.url.number && !is_null) {
      item.url = text_in(value);
    } else {
      fields[count++].number = column;
    }
  });
  if (count > 0) item.row = &convert(table, PointerGetDatum(object), fields.first(count));
}

}  // namespace shortcode
