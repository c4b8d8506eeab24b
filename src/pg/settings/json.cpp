#include "pg/settings/json.h"

#include "core/words.h"
#include "pg/support/memory.h"
#include "pg/support/query.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using Kind = SettingSpec::Kind;

// People commit and read schema dumps, so a mirror avoids spelling out a default list of blocked
// words. It omits an early list, and names the current one by the release that last changed it.
constexpr std::string_view kReleaseOfDefaultBlocked = "1.2.0";

[[noreturn]] void report_wrong_kind(Setting setting, const char* expected, JsonbValue value) {
  Jsonb* whole = JsonbValueToJsonb(&value);
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must be %s, not %s", setting.name(), expected,
                 excerpt(JsonbToCString(nullptr, &whole->root, 0))));
}

[[noreturn]] void report_unknown(std::string_view key) {
  const char* names = nullptr;
  for_each_setting([&](Setting setting) {
    if (!setting->can_be_given()) return;
    names = names == nullptr ? setting.name() : psprintf("%s, %s", names, setting.name());
  });
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("unknown setting \"%s\"", excerpt(key)), errhint("The settings are: %s.", names));
}

int64_t read_integer(Setting setting, const JsonbValue& value, int64_t highest) {
  if (value.type != jbvNumeric) report_wrong_kind(setting, "a whole number", value);
  const Datum number = NumericGetDatum(value.val.numeric);
  const auto holds = [](PGFunction test, Datum left, Datum right) {
    return DatumGetBool(DirectFunctionCall2(test, left, right));
  };
  if (!holds(numeric_eq, number, DirectFunctionCall1(numeric_ceil, number))) {
    report_wrong_kind(setting, "a whole number", value);
  }
  if (holds(numeric_gt, DirectFunctionCall1(numeric_abs, number),
            NumericGetDatum(int64_to_numeric(highest)))) {
    report_wrong_kind(setting, "in range", value);
  }
  return DatumGetInt64(DirectFunctionCall1(numeric_int8, number));
}

Datum read_strings(Setting setting, const JsonbValue& value) {
  if (value.type != jbvBinary || !JsonContainerIsArray(value.val.binary.data)) {
    report_wrong_kind(setting, "an array of strings", value);
  }
  const auto strings = allocate<std::string_view>(JsonContainerSize(value.val.binary.data));
  JsonbIterator* iterator = JsonbIteratorInit(value.val.binary.data);
  JsonbValue element;
  JsonbIteratorNext(&iterator, &element, true);
  for (std::string_view& string : strings) {
    CHECK_FOR_INTERRUPTS();
    JsonbIteratorNext(&iterator, &element, true);
    if (element.type != jbvString) report_wrong_kind(setting, "an array of strings", value);
    string = string_in(element);
  }
  return text_array_of(strings);
}

// Adds the setting's name as context, because the type's own error does not mention it.
Datum read_text(Setting setting, std::string_view text) {
  return with_error_context([&] { errcontext("setting \"%s\"", setting.name()); },
                            [&] { return call_type_input(setting->type, -1, text); });
}

// A name with no quotes is read in lower case, but Prisma and others give tables capitals.
Datum read_table(Setting setting, std::string_view text) {
  if (std::ranges::none_of(text, is_upper)) return read_text(setting, text);
  Datum table = 0;
  const auto is_missing = [](int sqlstate) {
    return sqlstate == ERRCODE_UNDEFINED_TABLE || sqlstate == ERRCODE_UNDEFINED_SCHEMA;
  };
  ErrorData* error = catch_error(is_missing, [&] { table = read_text(setting, text); });
  if (error == nullptr) return table;

  const size_t dot = text.find('.');
  const char* schema =
      dot == std::string_view::npos ? nullptr : copy_of(text.substr(0, dot)).data();
  const char* name = copy_of(text.substr(dot + 1)).data();
  const Oid as_written = schema == nullptr
                             ? RelnameGetRelid(name)
                             : get_relname_relid(name, get_namespace_oid(schema, true));
  if (OidIsValid(as_written)) {
    error->hint =
        psprintf("A name with capitals needs double quotes, as in SQL. Write \"%s\": %s.",
                 setting.name(), json_string_of(quote_qualified_identifier(schema, name)));
  }
  ReThrowError(error);
}

Datum read_value(Setting setting, const JsonbValue& value) {
  switch (setting->type) {
    case BOOLOID:
      if (value.type != jbvBool) report_wrong_kind(setting, "true or false", value);
      return BoolGetDatum(value.val.boolean);
    case INT4OID:
      return Int32GetDatum(static_cast<int32_t>(read_integer(setting, value, INT32_MAX)));
    case INT8OID:
      return Int64GetDatum(read_integer(setting, value, INT64_MAX));
    case FLOAT8OID:
      if (value.type != jbvNumeric) report_wrong_kind(setting, "a number", value);
      return DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(value.val.numeric));
    case TEXTARRAYOID:
      return read_strings(setting, value);
    case JSONBOID:
      if (value.type != jbvBinary || !JsonContainerIsObject(value.val.binary.data))
        report_wrong_kind(setting, "an object", value);
      return PointerGetDatum(JsonbValueToJsonb(const_cast<JsonbValue*>(&value)));
    default:
      if (value.type != jbvString) report_wrong_kind(setting, "a string", value);
      return (setting->type == REGCLASSOID ? read_table : read_text)(setting, string_in(value));
  }
}

void append_string(StringInfo json, std::string_view text) {
  escape_json(json, copy_of(text).data());
}

void append_strings(StringInfo json, Datum array) {
  const char* separator = "";
  appendStringInfoChar(json, '[');
  for_each_text(DatumGetArrayTypeP(array), [&](std::optional<std::string_view> string) {
    appendStringInfoString(json, std::exchange(separator, ","));
    append_string(json, string.value_or(""));
  });
  appendStringInfoChar(json, ']');
}

// The output does not depend on the session's search_path, time zone or extra_float_digits.
void append_value(StringInfo json, Oid type, Datum value) {
  constexpr int kUtc = 0;
  switch (type) {
    case BOOLOID:
      return appendStringInfoString(json, DatumGetBool(value) ? "true" : "false");
    case INT4OID:
      return appendStringInfo(json, "%d", DatumGetInt32(value));
    case INT8OID:
      return appendStringInfo(json, INT64_FORMAT, DatumGetInt64(value));
    case FLOAT8OID:
      return appendStringInfoString(json, double_to_shortest_decimal(DatumGetFloat8(value)));
    case TEXTARRAYOID:
      return append_strings(json, value);
    case JSONBOID:
      return appendStringInfoString(json, call_type_output(type, value).data());
    case NAMEOID:
      return append_string(json, NameStr(*DatumGetName(value)));
    case REGCLASSOID:
      return append_string(json, qualified_name_of(DatumGetObjectId(value)));
    case TIMESTAMPTZOID:
      return append_string(json, JsonEncodeDateTime(nullptr, value, TIMESTAMPTZOID, &kUtc));
    default:
      return append_string(json, view_of(value));
  }
}

bool belongs_in(JsonForm form, Setting setting) {
  if (form == JsonForm::users) return setting->can_be_given();
  if (form == JsonForm::registry) return setting->storage == SettingSpec::Storage::json;
  return setting->kind == Kind::origin || setting->kind == Kind::option;
}

Changes read_object(JsonbContainer* object, JsonForm form,
                    FunctionRef<void(std::string_view)> on_unknown) {
  Changes changes;
  for_each_member(object, [&](std::string_view key, const JsonbValue& value) {
    const auto setting = Setting::named(key);
    if (!setting) return on_unknown(key);
    if (!belongs_in(form, *setting)) report_unknown(key);
    if (form == JsonForm::mirror && *setting == "blocked" && value.type == jbvString &&
        string_in(value) == kReleaseOfDefaultBlocked)
      return changes.set(*setting, default_of(*setting));
    changes.set(*setting, value.type == jbvNull ? kNull : present(read_value(*setting, value)));
  });
  return changes;
}

bool is_written(const Settings& settings, Setting setting, JsonForm form) {
  if (!settings.is_set(setting) && !settings.is_none(setting)) return false;
  return belongs_in(form, setting) && setting->kind != Kind::secret &&
         !(form == JsonForm::mirror && setting == "blocked" && settings.has_early_blocked_list());
}

}  // namespace

Changes changes_from_json(Datum json) {
  Jsonb* object = DatumGetJsonbP(json);
  if (!JB_ROOT_IS_OBJECT(object)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("settings must be a JSON object"),
            errhint("Its keys are settings, as in '{\"min_length\": 8}'."));
  }
  return read_object(&object->root, JsonForm::users,
                     [](std::string_view key) { report_unknown(key); });
}

void read_stored_json(JsonbContainer* object, JsonForm form, Settings& settings) {
  const auto note = [&](std::string_view key) { settings.unknown_setting = excerpt(key); };
  read_object(object, form, note).apply_to(settings);
}

const char* json_text_of(const Settings& settings, JsonForm form) {
  StringInfo json = makeStringInfo();
  appendStringInfoChar(json, '{');
  for_each_setting([&](Setting setting) {
    if (!is_written(settings, setting, form)) return;
    appendStringInfo(json, "%s\"%s\": ", json->len == 1 ? "" : ", ", setting.name());
    if (settings.is_none(setting)) return appendStringInfoString(json, "null");
    if (form == JsonForm::mirror && setting == "blocked" && settings.blocks(default_blocked()))
      return append_string(json, kReleaseOfDefaultBlocked);
    append_value(json, setting->type, settings[setting]);
  });
  appendStringInfoChar(json, '}');
  return json->data;
}

Datum json_of(const Settings& settings, JsonForm form) {
  return call_type_input(JSONBOID, -1, json_text_of(settings, form));
}

}  // namespace shortcode
