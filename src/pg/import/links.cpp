// Making items from the rows of a file.
#include "pg/import/import.h"
#include "pg/issue/refusals.h"
#include "pg/store/table/liveness.h"
#include "pg/support/input.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::ShortLink;

size_t count_lines(Lines lines) {
  size_t count = 0;
  while (!lines.rest.empty()) {
    CHECK_FOR_INTERRUPTS();
    const char first = lines.take().front();
    check_row_count(count += static_cast<size_t>(first != '\n' && first != '\r'));
  }
  return count;
}

std::string_view decode(std::string_view code) {
  if (code.find('%') == std::string_view::npos) return code;
  const std::string_view bytes = exports::percent_decode(code, allocate<char>(code.size()));
  const char* converted = pg_any_to_server(bytes.data(), static_cast<int>(bytes.size()), PG_UTF8);
  return converted == bytes.data() ? bytes : converted;
}

class LinkReader {
 public:
  LinkReader(const Plan& plan, const Table& table, const DateReader& dates)
      : plan_(plan), table_(table), dates_(dates) {
    const size_t most = count_lines(plan.sheet.body()) * (1 + plan.second_links.size());
    links_ = {allocate<Item>(most), allocate<Source>(most)};

    // The defaults in `columns` are read once now, so that a bad one fails the call and not each
    // row.
    for (const FieldSource& field : plan.fields) {
      if (field.fallback) std::ignore = read_field(field, *field.fallback);
    }
  }

  FileLinks read_all() {
    plan_.sheet.for_each_row([&](const CsvRow& row) {
      read(row);
      return true;
    });
    return {links_.items.first(count_), links_.sources.first(count_)};
  }

 private:
  void read(const CsvRow& row) {
    row_ = row;
    check_dates();
    const size_t first = count_;
    std::string_view main_cell;
    for (const CodeSourceColumn& column : plan_.codes) {
      main_cell = cell(column.position);
      if (main_cell.empty()) continue;
      require_agreement(add(column), column);
      break;
    }
    for (const CodeSourceColumn& column : plan_.second_links) {
      if (!exports::is_null_cell(cell(column.position)) && cell(column.position) != main_cell)
        add(column);
    }
    if (count_ == first) add_link({}, false);
  }

  [[nodiscard]] std::string_view cell(Position position) const {
    std::string_view text = row_.at(position);
    if (plan_.guards_formulas && text.starts_with('\'') && text.find_first_of("=+-@") == 1)
      text.remove_prefix(1);
    return text;
  }

  // These faults fail the whole call, and not just the row.
  void check_dates() const {
    if (!table_.expiry && !exports::is_null_cell(cell(plan_.expiry)))
      report_ignored_date(*plan_.expiry, "Add a column expires_at, or set expires_column.");
    for (const size_t position : plan_.ignored_lifetimes) {
      if (exports::looks_like_date(cell(position)))
        report_ignored_date(position, "Map that header in columns.");
    }
    if (!table_.start && dates_.is_ambiguous(cell(plan_.start)))
      report_ambiguous_date(cell(plan_.start));
    for (const FieldSource& field : plan_.fields) {
      if (is_time_type(field.column.type) && dates_.is_ambiguous(cell(field.position)))
        report_ambiguous_date(cell(field.position));
    }
  }

  [[noreturn]] void report_ignored_date(size_t position, const char* advice) const {
    const Mapping ignoring{plan_.sheet.key_of(position), {}};
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("line %lld has a date under \"%s\", which may be an expiry or a start, but goes "
                   "to no column",
                   static_cast<long long>(row_.line), excerpt(ignoring.key)),
            errhint("%s To drop the dates, pass %s.", advice,
                    write_columns_argument(plan_.mappings, {&ignoring, 1})));
  }

  [[noreturn]] void report_ambiguous_date(std::string_view date) const {
    std::optional<exports::DateOrder> order;
    plan_.sheet.for_each_row([&](const CsvRow& row) {
      for (const FieldSource& field : plan_.fields) {
        const auto other = exports::read_numeric_date(row.at(field.position));
        if (is_time_type(field.column.type) && other && other->shows_day_and_month())
          order = other->evident_order();
      }
      return !order;
    });
    ereport(
        ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
        errmsg("line %lld has the date \"%s\", whose day and month could be swapped; give "
               "date_format",
               static_cast<long long>(row_.line), excerpt(date)),
        order ? errhint("Another date in the file suggests date_format => '%s'.",
                        order == exports::kDayFirst ? "DD/MM/YYYY" : "MM/DD/YYYY")
              : errhint(
                    "Pass date_format => 'DD/MM/YYYY' if the day comes first, or else "
                    "date_format => 'MM/DD/YYYY' or 'YY/MM/DD'. Any time after the date is kept."));
  }

  [[nodiscard]] std::string_view host_of_row() const {
    for (const CodeSourceColumn& column : plan_.codes) {
      if (const auto host = column.cut(cell(column.position)).host; !host.empty()) return host;
    }
    const auto host =
        plan_.short_url ? plan_.short_url->cut(cell(plan_.short_url->position)).host : "";
    return host.empty() ? cell(plan_.host) : host;
  }

  Item& add(const CodeSourceColumn& column) {
    const std::string_view text = cell(column.position);
    const ShortLink link = column.cut(text);
    const char* fault = exports::why_no_code(text);
    const bool has_host = exports::form_of(text) == exports::Form::host_and_path;
    if (fault == nullptr) return add_link(link, has_host && link.host.empty());
    // The item keeps the whole cell, so that /p?id=5 is no rival of the link /p.
    Item& item = add_link({link.host, text}, false);
    refuse(item, ERRCODE_INVALID_TEXT_REPRESENTATION,
           [&] { return psprintf("\"%s\" %s", excerpt(text), fault); });
    return item;
  }

  Item& add_link(const ShortLink& link, bool kept_host) {
    Item& item = links_.items[count_];
    const std::string_view host = link.host.empty() ? host_of_row() : link.host;
    links_.sources[count_++] = {static_cast<int32_t>(row_.line), kept_host, host};
    if (table_.url) item.url = text_for(plan_.url, host);
    item.is_imported = item.wants_stored_url = true;
    if (plan_.has_codes()) item.set_alias(link.code);

    // The scope is read before the other fields. A link that is refused for one of those then still
    // has the scope that the check for shadowing needs.
    if (!plan_.fields.empty() || plan_.start || link.code.find('%') != std::string_view::npos) {
      check_each({&item, 1}, OnError::skip, [&](Item&) {
        if (link.is_escaped) item.code = decode(link.code);
        read_fields(item, host);
        if (!table_.start) require_past_start();
      });
    }
    check_switches(item);
    check_shape(item);
    return item;
  }

  void require_past_start() const {
    if (exports::is_null_cell(cell(plan_.start)) ||
        dates_.read(cell(plan_.start)) <= GetCurrentStatementStartTimestamp())
      return;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the row starts in the future, but space \"%s\" has no starts_column",
                   table_.space));
  }

  void require_agreement(Item& item, const CodeSourceColumn& chosen) const {
    for (const CodeSourceColumn& other : plan_.codes) {
      const std::string_view text = cell(other.position);
      if (&other == &chosen || exports::is_null_cell(text) || item.state == Item::State::refused ||
          is_same_link(chosen.cut(cell(chosen.position)), other.cut(text))) {
        continue;
      }
      refuse(item, ERRCODE_INVALID_PARAMETER_VALUE, [&] {
        return psprintf(
            "the row names two codes, \"%s\" and \"%s\"; columns can say which column counts",
            excerpt(cell(chosen.position)), excerpt(text));
      });
    }
  }

  void check_switches(Item& item) const {
    for (const auto& [position, role] : plan_.switches) {
      if (!exports::marks_as_switched_off(role, cell(position))) continue;
      const std::string_view header = plan_.sheet.key_of(position);
      return refuse(item, ERRCODE_INVALID_PARAMETER_VALUE, [&] {
        return psprintf(
            "\"%s\" marks this as no plain, public link; to import it anyway, map that "
            "header to a column, or to null, in columns",
            excerpt(header));
      });
    }
  }

  // A comma in the URL moves the later cells along. If the last one is empty, only their number
  // shows it.
  [[nodiscard]] bool may_have_cut_url() const {
    return plan_.sheet.separator() == ',' && plan_.sheet.has_extra_cells(row_) &&
           plan_.url.position && !row_.at(*plan_.url.position + 1).empty();
  }

  void check_shape(Item& item) const {
    if (row_.has_text_after_quote) {
      item.refuse({ERRCODE_INVALID_PARAMETER_VALUE,
                   "a cell has text after its closing quote; put the whole cell in quotes, and "
                   "double those inside it"});
    } else if (row_.cells.size() < plan_.least_width || row_.width() > plan_.most_width) {
      refuse(item, ERRCODE_INVALID_PARAMETER_VALUE, [&] {
        if (!plan_.sheet.has_header()) {
          return psprintf(
              "the row has too many cells: %zu, where most rows have %zu; if it is right, "
              "map \"%zu\" to null in columns",
              row_.width(), plan_.most_width, row_.width());
        }
        if (row_.cells.size() <= plan_.sheet.width() && row_.width() > plan_.most_width) {
          return psprintf(
              "the cell after the URL has no header, so it may be the URL's end; put "
              "the URL in quotes, or give that column a header");
        }
        return psprintf("the row has too %s cells: %zu, where the header has %zu",
                        row_.cells.size() < plan_.least_width ? "few" : "many", row_.cells.size(),
                        CsvRow{0, plan_.sheet.names()}.width());
      });
    } else if (may_have_cut_url()) {
      item.refuse({ERRCODE_INVALID_PARAMETER_VALUE,
                   "the row has more cells than the others, so a comma may have cut its URL; put "
                   "the URL in quotes, or remove the empty cells at the end"});
    } else if (plan_.has_codes() && item.code.empty()) {
      item.refuse({ERRCODE_INVALID_TEXT_REPRESENTATION, "the row has an empty code"});
    }
  }

  [[nodiscard]] std::string_view text_for(const FieldSource& source, std::string_view host) const {
    const std::string_view given = source.is_host ? host : cell(source.position);
    const bool is_absent =
        is_time_type(source.column.type) ? exports::is_null_cell(given) : given.empty();
    const std::string_view text = is_absent ? source.fallback.value_or("") : given;
    return source.is_host ? in_lower_case(text) : text;
  }

  // Returns nothing for empty text, which leaves the column to its default. An empty expiry is
  // stored as NULL instead, because a default would make a lasting link expire.
  [[nodiscard]] std::optional<std::pair<Field, NullableDatum>> read_field(
      const FieldSource& source, std::string_view text) const {
    const Column& column = source.column;
    if (text.empty() && column.number != table_.expiry.number) return std::nullopt;
    if (!is_time_type(column.type)) {
      return {{column.field, text.empty() ? kNull
                                          : present(call_type_input(column.field.type,
                                                                    column.field.modifier, text))}};
    }
    // A date column holds the last day itself.
    const bool is_end = column.number == table_.expiry.number && column.type != DATEOID;
    const TimestampTz time = text.empty() ? 0 : is_end ? dates_.read_end(text) : dates_.read(text);
    const auto [field, value] = value_for_time(table_, column, time);
    if (text.empty()) return {{field, kNull}};
    // The insert casts a time to its column's type. A scope is also searched for, so it must have
    // that type already.
    if (column.number != table_.scope.number) return {{field, present(value)}};
    return {{column.field, present(cast_time(value, field.type, column))}};
  }

  void read_fields(Item& item, std::string_view host) {
    with_scratch_memory([&] {
      const auto fields = allocate<Field>(plan_.fields.size());
      const auto values = allocate<NullableDatum>(fields.size());
      size_t count = 0;
      for (const FieldSource& source : plan_.fields) {
        const auto field = read_field(source, text_for(source, host));
        if (field) std::tie(fields[count], values[count]) = *field;
        count += static_cast<size_t>(field.has_value());
        const bool is_last = &source == &plan_.fields.back();
        if (count > 0 && (is_last || source.column.number == table_.scope.number)) {
          item.row = &rows_.keep(fields.first(count), values.first(count));
        }
      }
    });
  }

  const Plan& plan_;
  const Table& table_;
  const DateReader& dates_;
  RowKeeper rows_;
  FileLinks links_;
  size_t count_ = 0;
  CsvRow row_{};
};

}  // namespace

FileLinks read_links(const Plan& plan, const Table& table, const DateReader& dates) {
  FileLinks links;
  pg_tz* zone = table.time_zone != nullptr ? table.time_zone : session_timezone;
  with_gucs({{"TimeZone", pg_get_timezone_name(zone)}},
            [&] { links = LinkReader(plan, table, dates).read_all(); });
  return links;
}

}  // namespace shortcode
