#include "pg/issue/json_row.h"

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

struct Member {
  NamedField* column;
  JsonbValue value;
};

// All that jsonb_to_record does for scalar columns, without the row that it builds.
std::span<const NullableDatum> read_scalars(std::span<const Member> members) {
  const auto values = allocate<NullableDatum>(members.size());
  std::ranges::transform(members, values.begin(), [](const Member& member) {
    return member.value.type == jbvNull ? kNull
                                        : present(member.column->read(text_in(member.value)));
  });
  return values;
}

}  // namespace

// A call of jsonb_to_record that is told its columns, and remembers how to read them.
struct JsonRowReader::Converter {
  FmgrInfo function;
  ReturnSetInfo result;

  Converter(Oid table, std::span<const Field> fields) : function{}, result{} {
    fmgr_info(F_JSONB_TO_RECORD, &function);
    result.type = T_ReturnSetInfo;
    result.expectedDesc = CreateTemplateTupleDesc(static_cast<int>(fields.size()));
    AttrNumber position = 0;
    for (const Field& field : fields) {
      TupleDescInitEntry(result.expectedDesc, ++position, get_attname(table, field.number, false),
                         field.type, field.modifier, 0);
    }
  }

  std::span<const NullableDatum> convert(JsonbValue& object) {
    LOCAL_FCINFO(call, 1);
    InitFunctionCallInfoData(*call, &function, 1, InvalidOid, nullptr,
                             reinterpret_cast<Node*>(&result));
    call->args[0] = present(PointerGetDatum(JsonbValueToJsonb(&object)));
    HeapTupleData tuple{};
    tuple.t_data = DatumGetHeapTupleHeader(FunctionCallInvoke(call));
    tuple.t_len = HeapTupleHeaderGetDatumLength(tuple.t_data);

    const auto values = allocate<NullableDatum>(result.expectedDesc->natts);
    int position = 0;
    for (NullableDatum& value : values)
      value.value = heap_getattr(&tuple, ++position, result.expectedDesc, &value.isnull);
    return values;
  }
};

JsonRowReader::Converter& JsonRowReader::converter_for(std::span<const Field> fields) {
  const auto position = static_cast<int>(converted_shapes_.position_of(fields));
  if (position == list_length(converters_)) {
    converters_ = in_context(context_, [&] {
      return lappend(converters_, &make<Converter>(space_.table().id, fields));
    });
  }
  return *static_cast<Converter*>(list_nth(converters_, position));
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
    auto members = allocate<Member>(
        std::min<size_t>(JsonContainerSize(object.val.binary.data), MaxHeapAttributeNumber));
    size_t count = 0;
    for_each_member(object.val.binary.data, [&](std::string_view key, const JsonbValue& value) {
      NamedField& column = column_for_key(space_, key);
      const bool is_null = value.type == jbvNull;
      if (column.field.number == table.code.number) {
        if (!is_null) item.set_alias(keep_text(value));
      } else if (column.field.number == table.url.number && !is_null) {
        item.url = keep_text(value);
      } else {
        members[count++] = {&column, value};
      }
    });
    if (count == 0) return;
    members = members.first(count);
    const auto fields = allocate<Field>(count);
    std::ranges::transform(members, fields.begin(),
                           [](const Member& m) { return m.column->field; });
    const bool are_scalars = std::ranges::all_of(members, &NamedField::is_scalar, &Member::column);
    item.row = &shapes_.keep(
        fields, are_scalars ? read_scalars(members) : converter_for(fields).convert(object));
  });
}

}  // namespace shortcode
