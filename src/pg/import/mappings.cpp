#include "pg/import/mappings.h"

#include "core/exports.h"
#include "pg/support/json.h"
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
  appendStringInfoString(json, json->len == 0 ? "{" : ", ");
  escape_json(json, copy_of(mapping.key).data());
  appendStringInfoString(json, mapping.fallback ? ": {\"column\": " : ": ");
  mapping.column ? escape_json(json, mapping.column.name) : appendStringInfoString(json, "null");
  if (!mapping.fallback) return;
  appendStringInfoString(json, ", \"default\": ");
  escape_json(json, copy_of(*mapping.fallback).data());
  appendStringInfoChar(json, '}');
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
  StringInfoData json;
  initStringInfo(&json);
  for (const Mapping& change : changes) append_mapping(&json, change);
  for (const Mapping& kept : given.entries) {
    const auto replaces_it = [&](const Mapping& change) {
      return exports::is_same_header(change.key, kept.key) ||
             (kept.column && change.column.number == kept.column.number);
    };
    if (std::ranges::none_of(changes, replaces_it)) append_mapping(&json, kept);
  }
  return psprintf("columns => %s", quote_literal_cstr(psprintf("%s}", json.data)));
}

}  // namespace shortcode
