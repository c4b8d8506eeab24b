#include "pg/import/dates.h"

#include "core/exports.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

Datum read_timestamp(std::string_view text) {
  return DirectFunctionCall3(timestamptz_in, CStringGetDatum(copy_of(text).data()),
                             ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
}

// From 2001 on, seconds since 1970 have ten digits, and milliseconds thirteen.
std::optional<double> read_unix_time(std::string_view cell) {
  if ((cell.size() != 10 && cell.size() != 13) || !std::ranges::all_of(cell, is_digit))
    return std::nullopt;
  return static_cast<double>(pg_strtoint64(copy_of(cell).data())) / (cell.size() == 10 ? 1 : 1000);
}

// A spreadsheet's days since 1899-12-30, such as 45123.5. From 1927 on they have five digits.
std::optional<Timestamp> read_serial_date(std::string_view cell) {
  constexpr size_t kDigits = 5;
  constexpr double kSerialOfYear2000 = 36526;
  const std::string_view fraction = cell.substr(std::min(kDigits + 1, cell.size()), 12);
  if (cell.size() < kDigits ||
      (cell.size() > kDigits && cell[kDigits] != '.' && cell[kDigits] != ',') ||
      !std::ranges::all_of(cell.substr(0, kDigits), is_digit) ||
      !std::ranges::all_of(fraction, is_digit)) {
    return std::nullopt;
  }
  const char* number = psprintf("%.5s.%s0", cell.data(), copy_of(fraction).data());
  const double days = DatumGetFloat8(read_as(FLOAT8OID, -1, number)) - kSerialOfYear2000;
  return std::llround(days * SECS_PER_DAY) * USECS_PER_SEC;
}

bool starts_with_year(std::string_view cell) {
  return cell.size() > 4 && std::ranges::all_of(cell.substr(0, 4), is_digit) && cell[4] == '-';
}

}  // namespace

bool is_no_date(std::string_view cell) {
  return cell.empty() || equal_ignoring_case(cell, "null") || cell == "\\N" ||
         cell.starts_with("0000-00-00");
}

void require_unambiguous_date(std::string_view cell, int64_t line) {
  const auto date = exports::read_numeric_date(cell);
  if (!date || !date->is_ambiguous()) return;
  ereport(
      ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
      errmsg(
          "line %lld has the date \"%s\", whose day and month could be swapped; give date_format",
          static_cast<long long>(line), excerpt(cell)),
      errhint("It is a pattern for to_timestamp, such as 'DD/MM/YYYY HH24:MI'."));
}

Datum read_date(std::string_view cell, NullableDatum format) {
  // A spreadsheet may have rewritten one column, and left another in ISO form.
  const auto is_year_first = [&] { return to_lower(view_of(format.value).front()) == 'y'; };
  if (!format.isnull && (!starts_with_year(cell) || is_year_first())) {
    return DirectFunctionCall2Coll(to_timestamp, DEFAULT_COLLATION_OID, text_of(cell),
                                   format.value);
  }
  if (const auto seconds = read_unix_time(cell))
    return DirectFunctionCall1(float8_timestamptz, Float8GetDatum(*seconds));

  if (const auto local = read_serial_date(cell))
    return DirectFunctionCall1(timestamp_timestamptz, TimestampGetDatum(*local));

  // Whatever the session's DateStyle.
  if (const auto date = exports::read_numeric_date(cell)) {
    return read_timestamp(psprintf("%04d-%02d-%02d%s", date->year, date->month(), date->day(),
                                   copy_of(date->time).data()));
  }
  // Some write a zone's name after its offset, which PostgreSQL takes for two zones.
  if (cell.ends_with(" +0000 UTC")) cell.remove_suffix(std::string_view(" UTC").size());
  return read_timestamp(cell);
}

}  // namespace shortcode
