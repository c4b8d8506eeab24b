#include "pg/claim/row.h"

#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <utils/jsonb.h>
}

namespace shortcode {
namespace {

Column column_for_key(const Space& space, std::string_view key) {
  const Table& table = space.table;
  const Column column =
      key.size() < NAMEDATALEN ? find_column(table.id, copy_of(key).data()) : Column{};
  if (!column) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of table %s does not exist", excerpt(key), table.name));
  }
  if (space.reuse && column.number == table.reusable.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("fields cannot set \"reusable\" in a space with reuse"));
  }
  return column;
}

}  // namespace

const Field* Row::find_field(const Column& column) const {
  const auto found = std::ranges::find(fields, column.number,
                                       [](const Field& field) { return field.column.number; });
  return found == fields.end() ? nullptr : &*found;
}

const char* Row::fields_as_table(Oid table, const char* parameter) const {
  StringInfoData sql;
  initStringInfo(&sql);
  appendStringInfo(&sql, "pg_catalog.jsonb_to_record(%s) AS f (", parameter);
  for (const Field& field : fields) {
    Oid type = InvalidOid;
    int32 modifier = -1;
    Oid collation = InvalidOid;
    get_atttypetypmodcoll(table, field.column.number, &type, &modifier, &collation);
    appendStringInfo(&sql, "%s%s %s", &field == fields.data() ? "" : ", ", field.column.quoted(),
                     format_type_extended(type, modifier,
                                          FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY));
  }
  appendStringInfoChar(&sql, ')');
  return sql.data;
}

JsonRow read_json_row(const Space& space, Datum json) {
  Jsonb* object = DatumGetJsonbP(json);
  if (!JB_ROOT_IS_OBJECT(object)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("fields must be a JSON object"),
            errhint("Its keys are column names, as in '{\"email\": \"a@example.com\"}'."));
  }
  JsonRow result;
  result.row.json = {PointerGetDatum(object), false};
  const auto fields =
      allocate<Field>(std::min<size_t>(JB_ROOT_COUNT(object), MaxHeapAttributeNumber));
  size_t count = 0;

  JsonbIterator* iterator = JsonbIteratorInit(&object->root);
  JsonbValue item;
  JsonbIteratorNext(&iterator, &item, true);
  while (JsonbIteratorNext(&iterator, &item, true) == WJB_KEY) {
    const std::string_view key(item.val.string.val, item.val.string.len);
    const Column column = column_for_key(space, key);
    JsonbIteratorNext(&iterator, &item, true);
    const bool is_null = item.type == jbvNull;
    const auto text = [&] {
      return view_of(
          DirectFunctionCall2(jsonb_object_field_text, result.row.json.value, text_of(key)));
    };
    if (column.number == space.table.code.number) {
      if (!is_null) result.alias = text();
    } else if (column.number == space.table.url.number && !is_null) {
      result.url = text();
    } else {
      fields[count++] = {column, is_null};
    }
  }
  result.row.fields = fields.first(count);
  return result;
}

Row row_with_expiry(const Space& space, NullableDatum expires_at) {
  if (!expires_at.isnull && !space.table.expiry) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("expires_at was given, but table %s has no such column", space.table.name),
            errhint("Run: ALTER TABLE %s ADD expires_at timestamptz;", space.table.name));
  }
  Row row;
  row.expires_at = expires_at;
  return row;
}

bool may_reuse(const Space& space, const Row& row) {
  const Field* expiry = row.find_field(space.table.expiry);
  return space.reuse && row.expires_at.isnull && (expiry == nullptr || expiry->is_null);
}

}  // namespace shortcode
