#include "pg/type/letter_case.h"

#include "core/ascii.h"

namespace shortcode {
namespace {

template <typename Convert>
Datum converted_copy(Datum datum, Convert convert) {
  text* copy = DatumGetTextPCopy(datum);
  for (char& c : std::span(VARDATA(copy), VARSIZE(copy) - VARHDRSZ)) c = convert(c);
  return PointerGetDatum(copy);
}

}  // namespace

Datum lower_case_copy(Datum datum) {
  return converted_copy(datum, to_lower);
}

SQL_FUNCTION(lower) {
  return lower_case_copy(PG_GETARG_DATUM(0));
}

SQL_FUNCTION(upper) {
  return converted_copy(PG_GETARG_DATUM(0), to_upper);
}

}  // namespace shortcode
