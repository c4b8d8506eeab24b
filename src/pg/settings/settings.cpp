#include "pg/settings/settings.h"

#include "core/words.h"
#include "pg/support/crypto.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using Kind = SettingSpec::Kind;
using None = SettingSpec::None;

NullableDatum none_or_default_of(Setting setting) {
  if (setting->none == None::as_null) return kNull;
  if (setting->none == None::not_allowed) return default_of(setting);
  const char* empty = setting->type == TEXTARRAYOID ? "{}"
                      : setting->type == JSONBOID   ? "null"
                                                    : "";
  return present(call_type_input(setting->type, -1, empty));
}

Datum random_key() {
  std::array<uint8_t, 16> key{};
  fill_random(key);
  return text_of({reinterpret_cast<const char*>(key.data()), key.size()});
}

void require_column_name(Setting setting, Datum name) {
  if (*NameStr(*DatumGetName(name)) != '\0') return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must not be empty", setting.name()));
}

// A blocked fragment in the symbols that hold the time pushes a snowflake's time forward. So
// snowflakes keep the short list of 1.0.0.
bool wants_short_list(const Settings& settings) {
  return view_of(settings["strategy"]) == "snowflake";
}

// After a change of strategy, swaps the old strategy's default list for the new one's. Any other
// list is the owner's choice, and stays.
void carry_default_blocked(const Settings& before, Settings& after) {
  if (wants_short_list(before) == wants_short_list(after)) return;
  const bool had_default = before.has_early_blocked_list() ||
                           (!wants_short_list(before) && before.blocks(default_blocked()));
  if (!had_default) return;
  after.set("blocked",
            text_array_of(wants_short_list(after) ? blocked_in_1_0_0() : default_blocked()));
}

}  // namespace

Settings Settings::defaults(std::string_view name) {
  Settings settings;
  for_each_setting([&](Setting setting) { settings.set(setting, default_of(setting)); });
  settings.set("name", text_of(name));
  return settings;
}

bool Settings::is_none(Setting setting) const {
  if (!is_set(setting)) return setting->none == None::as_null;
  if (setting->type == JSONBOID) return JB_ROOT_IS_SCALAR(DatumGetJsonbP((*this)[setting]));
  return setting->type == NAMEOID && column(setting) == nullptr;
}

bool Settings::agrees_on(Setting setting, const Settings& other) const {
  if (!is_set(setting) || !other.is_set(setting)) return is_set(setting) == other.is_set(setting);
  return datum_image_eq((*this)[setting], other[setting], get_typbyval(setting->type),
                        get_typlen(setting->type));
}

bool Settings::blocks(std::span<const std::string_view> words) const {
  return datum_image_eq((*this)["blocked"], text_array_of(words), false, -1);
}

bool Settings::has_early_blocked_list() const {
  return blocks(wants_short_list(*this) ? blocked_in_1_0_0() : blocked_in_1_1_0());
}

const char* Settings::column(Setting setting) const {
  const char* name = is_set(setting) ? NameStr(*DatumGetName((*this)[setting])) : "";
  return *name == '\0' ? nullptr : name;
}

Changes Changes::from_arguments(FunctionCallInfo fcinfo) {
  HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
  if (function == nullptr) elog(ERROR, "cache lookup failed for a function of shortcode");
  Oid* types = nullptr;
  char** names = nullptr;
  char* modes = nullptr;
  get_func_arg_info(function, &types, &names, &modes);
  ReleaseSysCache(function);

  Changes changes;
  for (int i = 0; i < PG_NARGS(); ++i) {
    const auto setting = Setting::named(names[i]);
    if (!setting || !(*setting)->can_be_given() || PG_ARGISNULL(i)) continue;
    changes.set(*setting, present(detoasted_copy(*setting, PG_GETARG_DATUM(i))));
  }
  return changes;
}

std::optional<Datum> Changes::value_of(Setting setting) const {
  const NullableDatum given = values_[setting.index()].value_or(kNull);
  return given.isnull ? std::nullopt : std::optional(given.value);
}

void Changes::apply_to(Settings& settings) const {
  const Settings before = settings;
  for_each_setting([&](Setting setting) {
    if (const auto value = value_of(setting)) {
      if (setting->type == NAMEOID) require_column_name(setting, *value);
      settings.set(setting, *value);
    } else if (values_[setting.index()] && setting->kind != Kind::secret) {
      // NULL leaves a secret alone. Its default is random, so a migration that ran again would
      // change it.
      settings.set(setting, none_or_default_of(setting));
    }
  });
  if (value_of("key")) settings.set("key_given", BoolGetDatum(true));
  if (!values_[Setting("blocked").index()]) carry_default_blocked(before, settings);
}

NullableDatum default_of(Setting setting) {
  if (setting == "reserved") return present(text_array_of(default_reserved()));
  if (setting == "blocked") return present(text_array_of(default_blocked()));
  if (setting == "key") return present(random_key());
  if (setting->default_text == nullptr) return kNull;
  return present(call_type_input(setting->type, -1, setting->default_text));
}

Datum name_of(const char* text) {
  return DirectFunctionCall1(namein, CStringGetDatum(text));
}

Datum detoasted_copy(Setting setting, Datum value) {
  int16 size = 0;
  bool by_value = false;
  get_typlenbyval(setting->type, &size, &by_value);
  return size == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
                    : datumCopy(value, by_value, size);
}

}  // namespace shortcode
