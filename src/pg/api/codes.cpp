// Codes, URLs and the arithmetic of choosing a length, with no table involved.
#include "pg/api/calls.h"
#include "pg/support/crypto.h"

namespace shortcode {
namespace {

// Parses an argument as an alphabet, and caches the result between calls of the SQL function.
const Alphabet& alphabet_argument(FunctionCallInfo fcinfo, int position) {
  struct Remembered {
    Alphabet alphabet;
    CodeBuffer specification;  // a valid one is far shorter than a code may be
    size_t size;
  };
  void*& slot = fcinfo->flinfo->fn_extra;
  if (slot == nullptr) slot = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Remembered));
  auto& last = *static_cast<Remembered*>(slot);

  const std::string_view specification = view_of(PG_GETARG_DATUM(position));
  if (last.size == 0 || specification != std::string_view(last.specification.data(), last.size)) {
    last.alphabet = parse_alphabet(specification);
    last.size = specification.copy(last.specification.data(), last.specification.size());
  }
  return last.alphabet;
}

// A text value whose characters `fill` writes.
template <typename Fill>
Datum make_code(int length, Fill fill) {
  auto* code = static_cast<text*>(palloc(VARHDRSZ + length));
  SET_VARSIZE(code, VARHDRSZ + length);
  fill(std::span(VARDATA(code), length));
  return PointerGetDatum(code);
}

uint64_t number_argument(FunctionCallInfo fcinfo) {
  const int64_t number = PG_GETARG_INT64(0);
  if (number < 0) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("n must not be negative"));
  }
  return number;
}

std::string_view key_argument(FunctionCallInfo fcinfo) {
  const std::string_view key = view_of(PG_GETARG_DATUM(1));
  check_key(key);
  return key;
}

std::string_view code_argument(FunctionCallInfo fcinfo, const Alphabet& alphabet) {
  const std::string_view code = trim_space(view_of(PG_GETARG_DATUM(0)), database_encoding());
  if (code.empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION), errmsg("a code cannot be empty"));
  }
  check_code(code);
  if (const auto invalid_symbol = alphabet.find_invalid_symbol(code)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("character %s of code \"%s\" is not in the alphabet",
                   describe_character(code, *invalid_symbol), excerpt(code)));
  }
  return code;
}

Datum bigint_of(std::optional<uint64_t> number, std::string_view code) {
  if (!number || *number > INT64_MAX) {
    ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
            errmsg("code \"%s\" is out of range for type bigint", excerpt(code)));
  }
  return Int64GetDatum(static_cast<int64_t>(*number));
}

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

SQL_FUNCTION(generate) {
  const int length = PG_GETARG_INT32(0);
  check_length("length", length);
  const Alphabet& alphabet = alphabet_argument(fcinfo, 1);
  return make_code(length,
                   [&](std::span<char> code) { backend_random().draw_code(alphabet, code); });
}

SQL_FUNCTION(encode) {
  const uint64_t number = number_argument(fcinfo);
  const Alphabet& alphabet = alphabet_argument(fcinfo, 1);
  return make_code(alphabet.width_of(number),
                   [&](std::span<char> code) { alphabet.encode(number, code); });
}

SQL_FUNCTION(decode) {
  const Alphabet& alphabet = alphabet_argument(fcinfo, 1);
  const std::string_view code = code_argument(fcinfo, alphabet);
  return bigint_of(alphabet.decode(code), code);
}

SQL_FUNCTION(scramble) {
  const uint64_t number = number_argument(fcinfo);
  const std::string_view key = key_argument(fcinfo);
  const int length = PG_GETARG_INT32(2);
  const Alphabet& alphabet = alphabet_argument(fcinfo, 3);
  check_scrambled_length("length", length, alphabet);
  if (alphabet.width_of(number) > length) {
    ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
            errmsg("%llu does not fit in %d symbols of this alphabet",
                   static_cast<unsigned long long>(number), length));
  }
  return make_code(length, [&](std::span<char> code) {
    alphabet.encode(number, code);
    scramble(key, alphabet, code);
  });
}

SQL_FUNCTION(unscramble) {
  const std::string_view key = key_argument(fcinfo);
  const Alphabet& alphabet = alphabet_argument(fcinfo, 2);
  const std::string_view code = code_argument(fcinfo, alphabet);
  check_scrambled_length("the code's length", static_cast<int>(code.size()), alphabet);
  CodeBuffer plain;
  code.copy(plain.data(), plain.size());
  unscramble(key, alphabet, std::span(plain).first(code.size()));
  return bigint_of(alphabet.decode({plain.data(), code.size()}), code);
}

SQL_FUNCTION(snowflake_parts) {
  const Space& space = open_space(view_of(PG_GETARG_DATUM(1)), Access::read);
  if (&space.strategy() != &kSnowflake) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("space \"%s\" has strategy \"%s\", not \"snowflake\"", space.config.name,
                   space.strategy().name));
  }
  const std::string_view code = code_argument(fcinfo, space.config.alphabet);
  const auto number = space.config.alphabet.decode(code);
  const int width = snowflake::width(space.config.alphabet, space.config.growth.min_length);
  if (!number || std::ssize(code) != width) {
    ereport(
        ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
        errmsg("\"%s\" is not a snowflake code of space \"%s\"", excerpt(code), space.config.name),
        errdetail("Those have %d characters, and stand for a 64-bit number.", width));
  }
  const snowflake::Parts parts = snowflake::split(*number);
  const TimestampTz created_at = (space.config.epoch / 1000 + parts.millisecond) * 1000;
  return result_row(fcinfo, std::array{TimestampTzGetDatum(created_at), Int32GetDatum(parts.node),
                                       Int32GetDatum(parts.sequence)});
}

SQL_FUNCTION(canonical_url) {
  return text_of(canonical_url(view_of(PG_GETARG_DATUM(0))));
}

SQL_FUNCTION(url_digest) {
  return bytea_of(url_digest(view_of(PG_GETARG_DATUM(0))));
}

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
