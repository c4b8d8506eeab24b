#include "pg/import/dates.h"

#include "pg/support/memory.h"
#include "pg/support/query.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Rewrites two kinds of offset that PostgreSQL would misread. It takes "GMT+9" for nine hours west,
// as POSIX does, and "+0000 UTC" for two zones.
const char* with_plain_offset(std::string_view text) {
  if (text.ends_with(" +0000 UTC")) text.remove_suffix(std::string_view(" UTC").size());
  const size_t sign = text.find_last_of("+-");
  if (sign != std::string_view::npos && sign >= 3) {
    const std::string_view name = text.substr(sign - 3, 3);
    const bool is_zone_name = sign > 3 && text[sign - 4] == '/';  // such as Etc/GMT+9
    if (!is_zone_name && (equal_ignoring_case(name, "GMT") || equal_ignoring_case(name, "UTC")))
      return psprintf("%s %s", copy_of(text.substr(0, sign - 3)).data(),
                      copy_of(text.substr(sign)).data());
  }
  return copy_of(text).data();
}

// PostgreSQL takes the " - 10:30" of "2030-04-03 - 10:30" for a zone, though it is the time. After
// a time, such a dash could start a zone or end a range, so it is refused.
std::string_view without_dash_before_time(std::string_view text) {
  const size_t dash = text.rfind(" - ");
  if (dash == std::string_view::npos) return text;
  if (text.find(':') < dash) {
    ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
            errmsg("the date \"%s\" ends in what could be a zone or a second time", excerpt(text)));
  }
  return psprintf("%s%s", copy_of(text.substr(0, dash)).data(),
                  copy_of(text.substr(dash + 2)).data());
}

Datum read_timestamp(std::string_view text) {
  return DirectFunctionCall3(timestamptz_in,
                             CStringGetDatum(with_plain_offset(without_dash_before_time(text))),
                             ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
}

// Reads a date that is not three numbers, such as 04-Mar-27, in the same way in every session.
// PostgreSQL would also take "today", and guess at the order of bare numbers.
Datum read_other_date(std::string_view cell) {
  std::string_view rest = cell;
  const bool is_compact_iso = take_digits(rest).size() == 8 && take_any(rest, "T ");
  if (!exports::names_month(cell) && !is_compact_iso &&
      !in_lower_case(cell).ends_with("infinity")) {
    ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
            is_number(cell.substr(0, cell.find_first_of(".,")))
                ? errmsg("the number %s could be a lifetime or a date; give a date_format such as "
                         "'spreadsheet' or 'YYYYMMDD'",
                         excerpt(cell))
                : errmsg("cannot tell which day \"%s\" is; write a date, or give date_format",
                         excerpt(cell)));
  }
  Datum time = 0;
  with_gucs({{"DateStyle", "ISO, DMY"}}, [&] { time = read_timestamp(cell); });
  return time;
}

// From 2001 on, seconds since 1970 have ten digits, and milliseconds thirteen.
std::optional<double> read_unix_time(std::string_view cell) {
  if ((cell.size() != 10 && cell.size() != 13) || !is_number(cell)) return std::nullopt;
  return static_cast<double>(pg_strtoint64(copy_of(cell).data())) / (cell.size() == 10 ? 1 : 1000);
}

// A spreadsheet's days since 1899-12-30, such as 45123.5. From 1927 on they have five digits.
std::optional<Timestamp> read_serial_date(std::string_view cell) {
  constexpr size_t kDigits = 5;
  constexpr double kSerialOfYear2000 = 36526;
  const std::string_view fraction = cell.substr(std::min(kDigits + 1, cell.size()), 12);
  if (cell.size() < kDigits ||
      (cell.size() > kDigits && cell[kDigits] != '.' && cell[kDigits] != ',') ||
      !is_number(cell.substr(0, kDigits)) || !std::ranges::all_of(fraction, is_digit)) {
    return std::nullopt;
  }
  const char* number = psprintf("%.5s.%s0", cell.data(), copy_of(fraction).data());
  const double days = DatumGetFloat8(call_type_input(FLOAT8OID, -1, number)) - kSerialOfYear2000;
  return std::llround(days * SECS_PER_DAY) * USECS_PER_SEC;
}

bool starts_with_iso_date(std::string_view cell) {
  return cell.size() >= 10 && cell[4] == '-' && cell[7] == '-';
}

}  // namespace

bool DateReader::is_ambiguous(std::string_view cell) const {
  if (!format_.empty()) return false;
  const auto date = exports::read_numeric_date(cell);
  return date && !date->evident_order();
}

Datum DateReader::read_without_pattern(std::string_view cell) const {
  if (const auto seconds = read_unix_time(cell))
    return DirectFunctionCall1(float8_timestamptz, Float8GetDatum(*seconds));
  if (const auto local = reads_day_numbers_ ? read_serial_date(cell) : std::nullopt)
    return DirectFunctionCall1(timestamp_timestamptz, TimestampGetDatum(*local));
  const auto date = exports::read_numeric_date(cell);
  if (format_.empty() && starts_with_iso_date(cell)) return read_timestamp(cell);
  if (!date) return read_other_date(cell);

  // In ISO form it reads the same whatever the session's DateStyle.
  const auto [year, month, day] =
      date->read(order_.value_or(date->evident_order().value_or(exports::kDayFirst)));
  return read_timestamp(psprintf("%04d-%02d-%02d%s", year, month, day, copy_of(date->rest).data()));
}

// to_timestamp ignores any text that is left after its pattern. Adding an era to both the cell and
// the pattern turns such text into an error.
Datum DateReader::read_by_pattern(std::string_view cell) const {
  constexpr TimestampTz kYear1000 = -1000 * 365 * USECS_PER_DAY;
  const auto with_era = [](std::string_view text) {
    return text_of(psprintf("%s AD", copy_of(text).data()));
  };
  const Datum time = DirectFunctionCall2Coll(to_timestamp, DEFAULT_COLLATION_OID, with_era(cell),
                                             with_era(format_));
  if (DatumGetTimestampTz(time) >= kYear1000) return time;
  ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT), errmsg("the year is too early"));
}

TimestampTz DateReader::read(std::string_view cell) const {
  if (format_.empty()) return DatumGetTimestampTz(read_without_pattern(cell));

  Datum time = 0;
  const ErrorData* first_error = nullptr;
  const auto date = exports::read_numeric_date(cell);
  // Three numbers need only the pattern's order, so they may have any time after them.
  if (date && (order_ || date->starts_with_year())) {
    first_error = catch_error(is_fault_of_input, [&] { time = read_without_pattern(cell); });
    if (first_error == nullptr) return DatumGetTimestampTz(time);
  }
  if (catch_error(is_fault_of_input, [&] { time = read_by_pattern(cell); }) == nullptr)
    return DatumGetTimestampTz(time);
  // PostgreSQL would take the last number of 24 Mar 04 for the year.
  const bool has_year_first = order_ && order_->front() == 'y';
  if (read_unix_time(cell) || (!date && exports::names_month(cell) && !has_year_first))
    return DatumGetTimestampTz(read_without_pattern(cell));

  const bool is_out_of_range =
      first_error != nullptr && first_error->sqlerrcode == ERRCODE_DATETIME_FIELD_OVERFLOW;
  ereport(
      ERROR,
      errcode(is_out_of_range ? ERRCODE_DATETIME_FIELD_OVERFLOW : ERRCODE_INVALID_DATETIME_FORMAT),
      errmsg(is_out_of_range ? "the date \"%s\" is out of range under date_format \"%s\""
                             : "cannot read the whole of the date \"%s\" under date_format \"%s\"",
             excerpt(cell), excerpt(format_)));
}

TimestampTz DateReader::read_end(std::string_view cell) const {
  constexpr int kDigitsOfDate = 8;
  const TimestampTz time = read(cell);
  if (cell.find(':') != std::string_view::npos ||
      std::ranges::count_if(cell, is_digit) > kDigitsOfDate || TIMESTAMP_NOT_FINITE(time))
    return time;
  // Where the clocks change at midnight, a day starts at another time than 00:00.
  const auto start_of = [](DateADT day) {
    return DatumGetTimestampTz(DirectFunctionCall1(date_timestamptz, DateADTGetDatum(day)));
  };
  const DateADT day =
      DatumGetDateADT(DirectFunctionCall1(timestamptz_date, TimestampTzGetDatum(time)));
  return time == start_of(day) ? start_of(day + 1) : time;
}

Datum cast_time(Datum time, Oid type, const Column& column) {
  return call_type_input(column.field.type, column.field.modifier,
                         JsonEncodeDateTime(nullptr, time, type, nullptr));
}

}  // namespace shortcode
