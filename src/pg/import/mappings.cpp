#include "pg/import/mappings.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

[[noreturn]] void report_malformed_columns() {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("columns must be a JSON object from headers to column names"),
          errhint("Write it as '{\"title\": \"title\", \"clicks\": null, \"host\": {\"column\": "
                  "\"domain\", \"default\": \"go.example\"}}'."));
}

Mapping read_mapping(const Table& table, std::string_view key, const JsonbValue& value) {
  if (value.type == jbvNull) return {key, {}};
  if (value.type == jbvString) return {key, require_column(table.id, string_in(value))};
  if (value.type != jbvBinary || !JsonContainerIsObject(value.val.binary.data))
    report_malformed_columns();

  Mapping mapping{key, {}};
  for_each_member(value.val.binary.data, [&](std::string_view name, const JsonbValue& member) {
    if (name == "column" && member.type == jbvString) {
      mapping.column = require_column(table.id, string_in(member));
    } else if (name != "default") {
      report_malformed_columns();
    } else if (member.type != jbvNull) {
      mapping.fallback = text_in(member);
    }
  });
  if (!mapping.column) report_malformed_columns();
  if (mapping.fallback && mapping.column.number == table.code.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("columns cannot give a default for the code"));
  }
  return mapping;
}

bool is_position(const Mapping& mapping) {
  return is_number(mapping.key);
}

void append_mapping(StringInfo json, const Mapping& mapping) {
  const char* value = mapping.column ? json_string_of(mapping.column.name) : "null";
  if (mapping.fallback) {
    value = psprintf("{\"column\": %s, \"default\": %s}", value,
                     json_string_of(copy_of(*mapping.fallback).data()));
  }
  append_item(json, psprintf("%s: %s", json_string_of(copy_of(mapping.key).data()), value));
}

Position find_only(const Sheet& sheet, Position taken, bool (Contents::*fits)() const) {
  Position found;
  for (size_t position = 0; position < sheet.width(); ++position) {
    CHECK_FOR_INTERRUPTS();
    if (position == taken || !(sheet.contents_of(position).*fits)()) continue;
    if (std::exchange(found, position)) return std::nullopt;
  }
  return found;
}

// Whole URLs under an unknown header may be any pages, and figures may be clicks or dates. So
// neither is ever proposed as the codes.
Position find_only_code(const Sheet& sheet, Position url) {
  const Position found = find_only(sheet, url, &Contents::could_hold_codes);
  if (!found) return found;
  const Contents contents = sheet.contents_of(*found);
  return contents.is_mostly(contents.urls + contents.figures) ? Position{} : found;
}

const char* write_choice(const Sheet& sheet, const Table& table, const Mappings& given,
                         Choice choice, bool by_position) {
  const auto key_of = [&](Position position, std::string_view blank) -> std::string_view {
    return !position     ? blank
           : by_position ? psprintf("%zu", *position + 1)
                         : sheet.key_of(*position);
  };
  const bool is_named = sheet.has_header() && !by_position;
  const std::array<Mapping, 2> changes{
      {{key_of(choice.code, is_named ? "<header of the codes>" : "<position of the codes>"),
        table.code},
       {key_of(choice.url, is_named ? "<header of the URLs>" : "<position of the URLs>"),
        table.url}}};
  const bool has_only_urls = table.url && sheet.width() == 1;
  return write_columns_argument(
      by_position ? Mappings{} : given,
      std::span(changes).first(table.url ? 2 : 1).subspan(has_only_urls ? 1 : 0));
}

}  // namespace

const Mapping* Mappings::to(const Column& column) const {
  const auto found = std::ranges::find_if(
      entries, [&](const Mapping& each) { return column && each.column.number == column.number; });
  return found == entries.end() ? nullptr : &*found;
}

Mappings read_mappings(const Table& table, NullableDatum columns) {
  if (columns.isnull) return {};
  Jsonb* object = DatumGetJsonbP(columns.value);
  if (!JB_ROOT_IS_OBJECT(object) || JB_ROOT_COUNT(object) > MaxHeapAttributeNumber)
    report_malformed_columns();
  const auto entries = allocate<Mapping>(JB_ROOT_COUNT(object));
  auto next = entries.begin();
  std::array<bool, MaxHeapAttributeNumber + 1> is_mapped{};
  for_each_member(&object->root, [&](std::string_view key, const JsonbValue& value) {
    const Column& column = (*next++ = read_mapping(table, key, value)).column;
    if (column && std::exchange(is_mapped[column.number], true)) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("columns maps two headers to column \"%s\"", column.name));
    }
  });

  // If any key must be a header, then numeric keys such as 2024 are headers too, and not positions.
  const auto needs_header = [](const Mapping& each) {
    return !is_position(each) && !each.fallback && !exports::is_same_header(each.key, kHostKey);
  };
  return {entries,
          std::ranges::any_of(entries, is_position) && std::ranges::none_of(entries, needs_header)};
}

const char* write_columns_argument(const Mappings& given, std::span<const Mapping> changes) {
  StringInfo json = makeStringInfo();
  for (const Mapping& change : changes) append_mapping(json, change);
  for (const Mapping& kept : given.entries) {
    const auto replaces_it = [&](const Mapping& change) {
      return exports::is_same_header(change.key, kept.key) ||
             (kept.column && change.column.number == kept.column.number);
    };
    if (std::ranges::none_of(changes, replaces_it)) append_mapping(json, kept);
  }
  return psprintf("columns => %s", quote_literal_cstr(psprintf("{%s}", json->data)));
}

const char* describe_columns(const Sheet& sheet) {
  StringInfo list = makeStringInfo();
  for (size_t position = 0; position < sheet.width(); ++position) {
    const std::string_view key = sheet.key_of(position);
    const auto rows = sheet.first_rows();
    const auto row =
        std::ranges::find_if(rows, [&](auto& each) { return !each.at(position).empty(); });
    const bool is_secret = exports::has_role(key, {exports::Role::off_if_filled});
    const char* value = row == rows.end() ? "empty"
                        : is_secret       ? "not shown"
                                          : excerpt(row->at(position));
    append_item(list, psprintf("\"%s\" (%s)", excerpt(key), value));
  }
  return psprintf("The columns and their first values are %s.", list->data);
}

Position find_only_url(const Sheet& sheet, Position code) {
  return find_only(sheet, code, &Contents::holds_urls);
}

void report_unclear_columns(const Sheet& sheet, const Table& table, const Mappings& given,
                            const char* message, Choice known, const char* advice) {
  if (table.url && !known.url) known.url = find_only_url(sheet, known.code);
  if (!known.code && (known.url || !table.url)) known.code = find_only_code(sheet, known.url);

  // A header that appears twice, as an empty one may, cannot name a column.
  const auto is_repeated = [&](Position position) {
    return position && sheet.has_header() && sheet.find(sheet.key_of(*position)).size() > 1;
  };
  const bool by_position = is_repeated(known.code) || is_repeated(known.url);
  const auto is_known = [](auto name) { return exports::find_known_header(name).has_value(); };
  if (sheet.has_header() && given.entries.empty() &&
      std::ranges::none_of(sheet.names(), is_known)) {
    advice = psprintf("%s If line %lld is a row, and no header, pass %s.", advice,
                      static_cast<long long>(sheet.body().number),
                      write_choice(sheet, table, given, known, true));
  }
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", message),
          errdetail("%s", describe_columns(sheet)),
          errhint("Say which column is which, as in %s.%s",
                  write_choice(sheet, table, given, known, by_position), advice));
}

}  // namespace shortcode
