#include "pg/import/links.h"

#include "pg/import/dates.h"
#include "pg/issue/refusals.h"
#include "pg/support/input.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;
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

std::string_view lowered(std::string_view host) {
  const std::span<char> lower = allocate<char>(host.size());
  std::ranges::transform(host, lower.begin(), to_lower);
  return {lower.data(), lower.size()};
}

size_t count_to_last_filled(std::span<const std::string_view> cells) {
  while (!cells.empty() && cells.back().empty()) cells = cells.first(cells.size() - 1);
  return cells.size();
}

class LinkReader {
 public:
  LinkReader(const Header& header, const Table& table, NullableDatum date_format)
      : header_(header), table_(table), date_format_(date_format) {
    const size_t links_per_row = header.code ? 1 : std::max<size_t>(header.short_urls.size(), 1);
    const size_t most = count_lines(header.body) * links_per_row;
    links_ = {allocate<Item>(most), allocate<Source>(most)};
  }

  void read(const CsvRow& row) {
    row_ = row;
    check_dates();
    if (header_.code && !cell(header_.code->position).empty()) {
      ShortLink link = exports::cut_code(cell(header_.code->position), header_.code->role);
      for (const size_t position : header_.short_urls)
        link.host = exports::cut_code(cell(position), Role::short_url).host;
      return add(link);
    }
    std::string_view previous;
    for (const size_t position : header_.short_urls) {
      const std::string_view short_url = cell(position);
      if (short_url.empty() || short_url == previous || (header_.code && !previous.empty()))
        continue;
      add(exports::cut_code(previous = short_url, Role::short_url));
    }
    if (previous.empty()) add({{}, "", false});
  }

  [[nodiscard]] FileLinks links() const {
    return {links_.items.first(count_), links_.sources.first(count_)};
  }

 private:
  [[nodiscard]] std::string_view cell(Cell position) const {
    std::string_view text = position && *position < row_.cells.size() ? row_.cells[*position] : "";
    if (header_.guards_formulas && text.starts_with('\'') && text.find_first_of("=+-@") == 1)
      text.remove_prefix(1);
    return text;
  }

  // These are faults of the whole call.
  void check_dates() const {
    if (!table_.expiry && !is_no_date(cell(header_.expiry))) {
      ereport(
          ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("line %lld has an expiry, but table %s has no expiry column",
                 static_cast<long long>(row_.line), table_.name),
          errhint("Add a column expires_at, or name one with the setting expires_column. To drop "
                  "the expiries, map their header to null in columns."));
    }
    for (const FieldCell& field : header_.fields) {
      if (date_format_.isnull && is_time_type(field.base_type))
        require_unambiguous_date(cell(field.position), row_.line);
    }
  }

  void add(const ShortLink& link) {
    Item& item = links_.items[count_];
    const std::string_view host = link.host.empty() ? cell(header_.host) : link.host;
    links_.sources[count_++] = {row_.line, host};
    item.url = cell(header_.url);
    item.is_imported = item.wants_stored_url = true;
    if (header_.has_codes()) item.set_alias(link.code);

    // What can fail comes last, and the scope first of that, so that a refused link can be
    // compared.
    const bool needs_reading =
        !header_.fields.empty() || link.code.find('%') != std::string_view::npos;
    if (needs_reading) {
      check_each({&item, 1}, OnError::skip, [&](Item&) {
        if (link.is_escaped) item.code = decode(link.code);
        read_fields(item, host);
      });
    }
    check_shape(item);
  }

  void check_shape(Item& item) const {
    if (row_.cells.size() < width_ || count_to_last_filled(row_.cells) > header_.names.size()) {
      refuse(item, ERRCODE_INVALID_PARAMETER_VALUE, [&] {
        return psprintf("the row has too %s cells: %zu, where the header has %zu",
                        row_.cells.size() < width_ ? "few" : "many", row_.cells.size(), width_);
      });
    } else if (header_.has_codes() && item.code.empty()) {
      item.refuse({ERRCODE_INVALID_TEXT_REPRESENTATION, "the row has an empty code"});
    } else if (exports::is_spreadsheet_number(item.code)) {
      refuse(item, ERRCODE_INVALID_TEXT_REPRESENTATION, [&] {
        return psprintf("a spreadsheet has turned this code into the number %s; export it again",
                        excerpt(item.code));
      });
    }
  }

  // Nothing leaves the column to its default, which for an expiry would end a live link.
  [[nodiscard]] std::optional<std::pair<Field, NullableDatum>> read_field(
      const FieldCell& column, std::string_view text) const {
    const AttrNumber number = column.field.number;
    if (!is_time_type(column.base_type)) {
      if (text.empty()) return std::nullopt;
      return {{column.field, present(read_as(column.field.type, column.field.modifier, text))}};
    }
    if (is_no_date(text) && number != table_.expiry.number) return std::nullopt;
    if (number == table_.scope.number)
      return {{column.field, present(read_as(column.field.type, column.field.modifier, text))}};
    return {{{number, TIMESTAMPTZOID},
             is_no_date(text) ? kNull : present(read_date(text, date_format_))}};
  }

  void read_fields(Item& item, std::string_view host) {
    with_scratch_memory([&] {
      const auto fields = allocate<Field>(header_.fields.size());
      const auto values = allocate<NullableDatum>(fields.size());
      size_t count = 0;
      for (const FieldCell& column : header_.fields) {
        const auto field =
            read_field(column, column.position ? cell(column.position) : lowered(host));
        if (field) std::tie(fields[count], values[count]) = *field;
        count += static_cast<size_t>(field.has_value());
        const bool is_last = &column == &header_.fields.back();
        if (count > 0 && (is_last || column.field.number == table_.scope.number)) {
          item.row = &rows_.keep(fields.first(count), values.first(count));
        }
      }
    });
  }

  const Header& header_;
  const Table& table_;
  NullableDatum date_format_;
  RowKeeper rows_;
  size_t width_ = count_to_last_filled(header_.names);
  FileLinks links_;
  size_t count_ = 0;
  CsvRow row_{};
};

}  // namespace

FileLinks read_links(const Header& header, const Table& table, NullableDatum date_format) {
  LinkReader reader(header, table, date_format);
  read_csv(header.body, header.separator, [&](const CsvRow& row) { reader.read(row); });
  return reader.links();
}

}  // namespace shortcode
