// The arithmetic of choosing a length.
#include "core/growth.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Exact decimal arithmetic, in the current memory context.
struct Decimal {
  Datum datum;

  static Decimal of(int64_t number) { return {NumericGetDatum(int64_to_numeric(number))}; }

  [[nodiscard]] Decimal apply(PGFunction function) const {
    return {DirectFunctionCall1(function, datum)};
  }
  [[nodiscard]] Decimal apply(PGFunction function, Datum operand) const {
    return {DirectFunctionCall2(function, datum, operand)};
  }
  [[nodiscard]] Decimal with_decimals(int count) const {
    return apply(numeric_round, Int32GetDatum(count));
  }
  [[nodiscard]] long double approximate() const {
    // A whole number has no decimal point for the locale to misread.
    return strtold(DatumGetCString(with_decimals(0).apply(numeric_out).datum), nullptr);
  }

  Decimal operator+(Decimal other) const { return apply(numeric_add, other.datum); }
  Decimal operator-(Decimal other) const { return apply(numeric_sub, other.datum); }
  Decimal operator*(Decimal other) const { return apply(numeric_mul, other.datum); }
  Decimal operator/(Decimal other) const { return apply(numeric_div, other.datum); }
  bool operator<(Decimal other) const { return DatumGetBool(apply(numeric_lt, other.datum).datum); }
};

// A fractional number of links is rounded up.
Decimal links_argument(FunctionCallInfo fcinfo) {
  Numeric number = PG_GETARG_NUMERIC(0);
  const Decimal links{NumericGetDatum(number)};
  if (numeric_is_nan(number) || numeric_is_inf(number) || links < Decimal::of(0)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("links must be a finite number, and not negative"));
  }
  return links.apply(numeric_ceil);
}

// The closed form in D. Brink, "A (probably) exact solution to the Birthday Problem" (2012).
Decimal even_odds_at(Decimal codes, int length) {
  const auto n = Decimal::of;
  const Decimal ln2 = n(2).with_decimals(length + 30).apply(numeric_ln);
  const Decimal root = (n(2) * codes * ln2).apply(numeric_sqrt);
  return (root + (n(3) - n(2) * ln2) / n(6) + (n(9) - n(4) * ln2 * ln2) / (n(72) * root) -
          n(2) * ln2 * ln2 / (n(135) * codes))
      .apply(numeric_ceil);
}

}  // namespace

SQL_FUNCTION(capacity) {
  const long double links = links_argument(fcinfo).approximate();
  const int length = PG_GETARG_INT32(1);
  check_length("length", length);
  const Decimal radix = Decimal::of(alphabet_argument(fcinfo, 2).size());
  Decimal codes = radix;
  for (int i = 1; i < length; ++i) codes = codes * radix;

  const long double size = codes.approximate();
  return result_row(fcinfo,
                    std::array{codes.datum, Float8GetDatum(odds::next_collision(links, size)),
                               Float8GetDatum(odds::any_collision(links, size)),
                               Float8GetDatum(odds::expected_collisions(links, size)),
                               even_odds_at(codes, length).datum});
}

SQL_FUNCTION(length_for) {
  const Decimal links = links_argument(fcinfo);
  check_max_fill(PG_GETARG_FLOAT8(1));
  const Decimal radix = Decimal::of(alphabet_argument(fcinfo, 2).size());
  Decimal quota{DirectFunctionCall1(float8_numeric, PG_GETARG_DATUM(1))};
  for (int length = 1; length <= kMaxCodeLength; ++length) {
    quota = quota * radix;
    if (!(quota < links)) PG_RETURN_INT32(length);
  }
  ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
          errmsg("that many links need codes of more than %d characters", kMaxCodeLength));
}

}  // namespace shortcode
