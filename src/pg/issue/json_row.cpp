// Reading the rows of insert_row and insert_rows from JSON.
#include "pg/issue/issue.h"

namespace shortcode {
namespace {

NamedField& column_for_key(Space& space, std::string_view key) {
  NamedField& column = space.store.fields.named(space.table().id, key);
  if (space.config.reuse && column.field.number == space.table().reusable.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("fields cannot set \"reusable\" in a space with reuse"));
  }
  return column;
}

}  // namespace

// A prepared call of jsonb_to_record that reads one column. It is kept because it caches type
// lookups.
struct JsonRowReader::Converter {
  FmgrInfo function{};
  ReturnSetInfo result{};

  explicit Converter(const NamedField& column) {
    fmgr_info(F_JSONB_TO_RECORD, &function);
    result.type = T_ReturnSetInfo;
    result.expectedDesc = CreateTemplateTupleDesc(1);
    TupleDescInitEntry(result.expectedDesc, 1, column.name.data(), column.field.type,
                       column.field.modifier, 0);
    TupleDescFinalize(result.expectedDesc);
  }

  NullableDatum convert(Jsonb* object) {
    LOCAL_FCINFO(call, 1);
    InitFunctionCallInfoData(*call, &function, 1, InvalidOid, nullptr,
                             reinterpret_cast<Node*>(&result));
    call->args[0] = present(PointerGetDatum(object));
    HeapTupleData tuple{};
    tuple.t_data = DatumGetHeapTupleHeader(FunctionCallInvoke(call));
    NullableDatum value = kNull;
    value.value = heap_getattr(&tuple, 1, result.expectedDesc, &value.isnull);
    return value;
  }
};

JsonRowReader::Converter& JsonRowReader::converter_for(const NamedField& column) {
  return *in_context(context_, [&] {
    if (converters_.empty()) converters_ = allocate<Converter*>(MaxHeapAttributeNumber + 1);
    Converter*& converter = converters_[column.field.number];
    if (converter == nullptr) converter = &make<Converter>(column);
    return converter;
  });
}

void JsonRowReader::read(JsonbValue object, Item& item) {
  if (object.type != jbvBinary || !JsonContainerIsObject(object.val.binary.data)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("fields must be a JSON object"),
            errhint("Its keys are column names, as in '{\"email\": \"a@example.com\"}'."));
  }
  const Table& table = space_.table();
  const auto keep_text = [&](const JsonbValue& value) {
    return in_context(context_, [&] { return text_in(value); });
  };
  with_scratch_memory([&] {
    const auto fields = allocate<Field>(
        std::min<size_t>(JsonContainerSize(object.val.binary.data), MaxHeapAttributeNumber));
    const auto values = allocate<NullableDatum>(fields.size());
    size_t count = 0;
    Jsonb* whole = nullptr;
    for_each_member(object.val.binary.data, [&](std::string_view key, const JsonbValue& value) {
      NamedField& column = column_for_key(space_, key);
      const bool is_null = value.type == jbvNull;
      if (column.field.number == table.code.number) {
        if (!is_null) item.set_alias(keep_text(value));
      } else if (column.field.number == table.url.number && !is_null) {
        item.url = keep_text(value);
      } else if (column.is_scalar) {
        // This is all that jsonb_to_record does for such a column.
        values[count] = is_null ? kNull : present(column.read(text_in(value)));
        fields[count++] = column.field;
      } else {
        if (whole == nullptr) whole = JsonbValueToJsonb(&object);
        values[count] = converter_for(column).convert(whole);
        fields[count++] = column.field;
      }
    });
    if (count > 0) item.row = &rows_.keep(fields.first(count), values.first(count));
  });
}

}  // namespace shortcode
