// Conversions between std::string_view and PostgreSQL's text, arrays and jsonb. A shortcode is
// stored just like text.
#pragma once

#include "core/code.h"
#include "core/trim.h"
#include "pg/postgres.h"
#include "pg/support/memory.h"

namespace shortcode {

inline std::string_view view_of(const varlena* unpacked) {
  return {VARDATA_ANY(unpacked), VARSIZE_ANY_EXHDR(unpacked)};
}

inline std::string_view view_of(Datum datum) {
  return view_of(PG_DETOAST_DATUM_PACKED(datum));
}

inline Datum text_of(std::string_view text) {
  return PointerGetDatum(cstring_to_text_with_len(text.data(), static_cast<int>(text.size())));
}

inline Encoding database_encoding() {
  return GetDatabaseEncoding() == PG_UTF8 ? Encoding::utf8 : Encoding::other;
}

// Returns a copy with its ASCII letters in lower case.
std::string_view in_lower_case(std::string_view text);

// The start of a user's text, fit for a message.
const char* excerpt(std::string_view text);

// Describes the character at `offset` for a message: `"é"`, or `U+000A` if it would be invisible.
const char* describe_character(std::string_view text, size_t offset);

// Adds the item to a list whose items are separated by commas.
inline void append_item(StringInfo list, const char* item) {
  appendStringInfo(list, "%s%s", list->len == 0 ? "" : ", ", item);
}

Datum text_array_of(std::span<const std::string_view> items, Oid element_type = TEXTOID);

// Calls `visit` with each element of a text array, or with nothing for a NULL.
template <typename Visit>
void for_each_text(ArrayType* array, Visit visit) {
  ArrayIterator iterator = array_create_iterator(array, 0, nullptr);
  Datum element = 0;
  bool is_null = false;
  while (array_iterate(iterator, &element, &is_null)) {
    CHECK_FOR_INTERRUPTS();
    visit(is_null ? std::nullopt : std::optional(view_of(element)));
  }
  array_free_iterator(iterator);
}

inline size_t count_elements(ArrayType* array) {
  return ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
}

// Writes a value of the type, with its output function.
std::string_view call_type_output(Oid type, Datum value);

// Reads the text as a value of the type, with its input function.
Datum call_type_input(Oid type, int32 modifier, std::string_view text);

inline std::string_view string_in(const JsonbValue& string) {
  return {string.val.string.val, static_cast<size_t>(string.val.string.len)};
}

// Returns the text as a JSON string, in its quotes.
inline const char* json_string_of(const char* text) {
  StringInfo json = makeStringInfo();
  escape_json(json, text);
  return json->data;
}

// Calls `visit` with each key of the object, and its value.
template <typename Visit>
void for_each_member(JsonbContainer* object, Visit visit) {
  JsonbIterator* iterator = JsonbIteratorInit(object);
  JsonbValue key;
  JsonbValue value;
  JsonbIteratorNext(&iterator, &key, true);
  while (JsonbIteratorNext(&iterator, &key, true) == WJB_KEY) {
    CHECK_FOR_INTERRUPTS();
    JsonbIteratorNext(&iterator, &value, true);
    visit(string_in(key), value);
  }
}

// Returns the value as the operator ->> would. The value must not be JSON null.
inline std::string_view text_in(JsonbValue value) {
  if (value.type == jbvString) return string_in(value);
  if (value.type == jbvNumeric)
    return DatumGetCString(DirectFunctionCall1(numeric_out, PointerGetDatum(value.val.numeric)));
  Jsonb* whole = JsonbValueToJsonb(&value);
  return JsonbToCString(nullptr, &whole->root, static_cast<int>(VARSIZE(whole)));
}

inline JsonbValue value_in(Datum json) {
  JsonbValue value;
  JsonbToJsonbValue(DatumGetJsonbP(json), &value);
  return value;
}

}  // namespace shortcode
