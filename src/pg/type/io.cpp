// Making and reading values of the type shortcode.
#include "pg/support/input.h"
#include "pg/support/text.h"

namespace shortcode {

SQL_FUNCTION(in) {
  const std::string_view text = PG_GETARG_CSTRING(0);
  if (!check_code(text, fcinfo->context)) PG_RETURN_NULL();
  return text_of(text);
}

SQL_FUNCTION(receive) {
  auto* message = reinterpret_cast<StringInfo>(PG_GETARG_POINTER(0));
  int size = 0;
  const char* bytes = pq_getmsgtext(message, message->len - message->cursor, &size);
  const std::string_view text(bytes, size);
  check_code(text);
  return text_of(text);
}

SQL_FUNCTION(from_text) {
  const std::string_view text = view_of(PG_GETARG_DATUM(0));
  check_code(text);
  return text_of(text);
}

SQL_FUNCTION(is_valid) {
  PG_RETURN_BOOL(!find_code_fault(view_of(PG_GETARG_DATUM(0))));
}

}  // namespace shortcode
