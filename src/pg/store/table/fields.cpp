#include "pg/store/table/fields.h"

#include "pg/store/table/column.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

bool is_scalar(Oid type) {
  const char kind = get_typtype(type);
  return (kind == TYPTYPE_BASE || kind == TYPTYPE_ENUM) && !OidIsValid(get_element_type(type)) &&
         type != JSONOID && type != JSONBOID;
}

}  // namespace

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
