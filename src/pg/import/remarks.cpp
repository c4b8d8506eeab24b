#include "pg/import/remarks.h"

#include "pg/import/dates.h"

namespace shortcode {
namespace {

bool is_same_value(const Column& column, const Field& field, NullableDatum given,
                   NullableDatum stored) {
  if (given.isnull || stored.isnull) return given.isnull == stored.isnull;
  // A time may not have its column's type and precision yet.
  const Datum value =
      field == column.field ? given.value : cast_time(given.value, field.type, column);
  TypeCacheEntry* type = lookup_type_cache(column.type, TYPECACHE_EQ_OPR_FINFO);
  if (!OidIsValid(type->eq_opr))
    return datum_image_eq(value, stored.value, type->typbyval, type->typlen);
  return DatumGetBool(
      FunctionCall2Coll(&type->eq_opr_finfo, column.collation, value, stored.value));
}

// Lists the columns in which the stored row differs from the file, among those that the caller may
// read.
const char* list_differences(Space& space, const Item& item) {
  const Table& table = space.table();
  const auto fields = item.row->fields;
  const auto columns = allocate<Column>(fields.size());
  auto next = columns.begin();
  for (const Field& field : fields) {
    if (field.number != table.scope.number && caller_may(table.id, field.number, ACL_SELECT))
      *next++ = column_at(table.id, field.number);
  }
  const std::span<const Column> compared(columns.begin(), next);
  if (compared.empty()) return nullptr;

  const char* list = nullptr;
  const Search search{Search::By::code, Key::of(item), Visibility::transaction, false};
  space.store.reader.read(search, compared, [&](RowValues stored) {
    for (const Column& column : compared) {
      const auto field = std::ranges::find(fields, column.number, &Field::number);
      if (is_same_value(column, *field, item.row->values[field - fields.begin()], stored(column)))
        continue;
      list = list == nullptr ? column.name : psprintf("%s, %s", list, column.name);
    }
  });
  return list;
}

}  // namespace

const char* remark_on(Space& space, const Item& item, const Source& source) {
  if (item.origin != Item::Origin::alias || item.state == Item::State::refused) return nullptr;
  const char* message = nullptr;
  const auto say = [&](const char* remark) {
    message = message == nullptr ? remark : psprintf("%s; %s", message, remark);
  };
  if (const char* columns =
          item.state == Item::State::exists ? list_differences(space, item) : nullptr)
    say(psprintf("the stored row has other values in %s, and was left as it is", columns));
  if (space.config.reserved.contains(item.code))
    say(psprintf("\"%s\" is a reserved word, kept because the link was live", excerpt(item.code)));
  if (exports::has_wildcard(item.code))
    say(psprintf("\"%s\" looks like a wildcard, but a code matches only its own text",
                 excerpt(item.code)));
  if (source.kept_host)
    say("the code seems to start with a host, which was kept because its column also holds bare "
        "slugs");
  return message;
}

}  // namespace shortcode
