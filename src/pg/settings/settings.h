// The values of a space's settings, and the changes that a call asks for.
#pragma once

#include "pg/settings/specs.h"

namespace shortcode {

constexpr std::string_view kBuiltInSpace = "links";

// Every value is detoasted.
class Settings {
 public:
  static Settings defaults(std::string_view name);

  Datum operator[](Setting setting) const { return values_[setting.index()].value; }
  [[nodiscard]] NullableDatum nullable(Setting setting) const { return values_[setting.index()]; }
  [[nodiscard]] bool is_set(Setting setting) const { return !nullable(setting).isnull; }
  [[nodiscard]] bool is_none(Setting setting) const;  // false for an empty list
  [[nodiscard]] bool is_true(Setting setting) const {
    return is_set(setting) && DatumGetBool((*this)[setting]);
  }
  [[nodiscard]] bool agrees_on(Setting setting, const Settings& other) const;

  // For a setting that names a column: nullptr if it is unset or none.
  [[nodiscard]] const char* column(Setting setting) const;

  [[nodiscard]] Oid sequence() const { return DatumGetObjectId((*this)["sequence"]); }

  void set(Setting setting, NullableDatum value) { values_[setting.index()] = value; }
  void set(Setting setting, Datum value) { set(setting, present(value)); }

  // The name of a stored setting that this library does not know, if there is one. It makes the
  // space unusable, but must not keep the other spaces from being listed.
  const char* unknown_setting = nullptr;

 private:
  std::array<NullableDatum, kSettingSpecs.size()> values_{};
};

class Changes {
 public:
  // The function's arguments that are named as settings and are not NULL.
  static Changes from_arguments(FunctionCallInfo fcinfo);

  // NULL sets the setting to none, or to its default if it cannot be none.
  void set(Setting setting, NullableDatum value) { values_[setting.index()] = value; }

  void forget(Setting setting) { values_[setting.index()].reset(); }

  [[nodiscard]] bool names(Setting setting) const { return values_[setting.index()].has_value(); }

  // Returns nothing unless the call gave the setting a value other than NULL.
  [[nodiscard]] std::optional<Datum> value_of(Setting setting) const;

  void apply_to(Settings& settings) const;

 private:
  std::array<std::optional<NullableDatum>, kSettingSpecs.size()> values_{};
};

NullableDatum default_of(Setting setting);
Datum name_of(const char* text);
Datum read_setting(Setting setting, const char* text);
Datum detoasted_copy(Setting setting, Datum value);

}  // namespace shortcode
