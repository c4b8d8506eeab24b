// The type shortcode: its input, order and hash. Comparisons take a shortcode or text alike.
#include "pg/support/input.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Index and sort code must not leak, so a detoasted copy is freed at once.
template <typename Use>
auto with_view(Datum datum, Use use) {
  auto* stored = reinterpret_cast<varlena*>(DatumGetPointer(datum));
  if (likely(!VARATT_IS_COMPRESSED(stored) && !VARATT_IS_EXTERNAL(stored))) {
    return use(view_of(stored));
  }
  varlena* unpacked = pg_detoast_datum_packed(stored);
  const auto result = use(view_of(unpacked));
  pfree(unpacked);
  return result;
}

int compare(Datum left, Datum right, SortSupport /*unused*/ = nullptr) {
  return with_view(left, [right](std::string_view a) {
    return with_view(right, [a](std::string_view b) { return compare_codes(a, b); });
  });
}

int compare_arguments(FunctionCallInfo fcinfo) {
  return compare(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1));
}

// Hash partitions depend on this hash, so it must never change. With seed 0, the low 32 bits are
// the plain hash.
uint64_t hash(Datum datum, uint64_t seed) {
  return with_view(datum, [seed](std::string_view code) {
    CodeBuffer buffer;
    const std::string_view folded = fold_code(code, buffer);
    return hash_bytes_extended(reinterpret_cast<const unsigned char*>(folded.data()),
                               static_cast<int>(folded.size()), seed);
  });
}

}  // namespace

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

SQL_FUNCTION(cmp) {
  PG_RETURN_INT32(compare_arguments(fcinfo));
}

SQL_FUNCTION(eq) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) == 0);
}

SQL_FUNCTION(ne) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) != 0);
}

SQL_FUNCTION(lt) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) < 0);
}

SQL_FUNCTION(le) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) <= 0);
}

SQL_FUNCTION(gt) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) > 0);
}

SQL_FUNCTION(ge) {
  PG_RETURN_BOOL(compare_arguments(fcinfo) >= 0);
}

SQL_FUNCTION(smaller) {
  return PG_GETARG_DATUM(compare_arguments(fcinfo) <= 0 ? 0 : 1);
}

SQL_FUNCTION(larger) {
  return PG_GETARG_DATUM(compare_arguments(fcinfo) >= 0 ? 0 : 1);
}

SQL_FUNCTION(sort_support) {
  auto* support = reinterpret_cast<SortSupport>(PG_GETARG_POINTER(0));
  support->comparator = compare;
  if (support->abbreviate && sizeof(Datum) == sizeof(uint64_t)) {
    support->comparator = ssup_datum_unsigned_cmp;
    support->abbrev_full_comparator = compare;
    support->abbrev_converter = [](Datum code, SortSupport) -> Datum {
      return with_view(code, sort_key);
    };
    // Abbreviated keys are so cheap to make that the sort should never abandon them.
    support->abbrev_abort = [](int, SortSupport) { return false; };
  }
  PG_RETURN_VOID();
}

SQL_FUNCTION(hash) {
  PG_RETURN_UINT32(static_cast<uint32_t>(hash(PG_GETARG_DATUM(0), 0)));
}

SQL_FUNCTION(hash_extended) {
  PG_RETURN_UINT64(hash(PG_GETARG_DATUM(0), PG_GETARG_INT64(1)));
}

}  // namespace shortcode
