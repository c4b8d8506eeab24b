// Walking jsonb objects and arrays.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

inline std::string_view string_in(const JsonbValue& string) {
  return {string.val.string.val, static_cast<size_t>(string.val.string.len)};
}

// Returns the text as a JSON string, in its quotes.
inline const char* json_string_of(const char* text) {
  StringInfo json = makeStringInfo();
  escape_json(json, text);
  return json->data;
}

// Calls `visit` with each key and its value.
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
