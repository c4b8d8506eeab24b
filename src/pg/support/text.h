// Conversions between PostgreSQL's text and std::string_view. A shortcode is stored just like text.
#pragma once

#include "core/code.h"
#include "core/trim.h"
#include "pg/postgres.h"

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

}  // namespace shortcode
