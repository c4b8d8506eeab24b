// Every setting of a space, the values that a space has, and the changes that a call asks for.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// Columns of shortcode._settings, arguments of create_space and alter_space, and keys of
// define_space are all matched to kSettingSpecs by name.
struct SettingSpec {
  enum class Kind : uint8_t {
    state,   // the library's own record: stored, but neither given nor shown
    origin,  // how the space came about: stored and mirrored, but neither given nor shown
    place,   // given and shown, but not stored: the space's sequence leads to it
    option,  // given, stored and shown
    secret,  // given and stored, never shown
  };

  std::string_view name;
  Kind kind;
  Oid type;

  // The default, as text for the type's input function. Without it the setting starts unset,
  // except for the word lists and the key, which default_of makes.
  const char* default_text = nullptr;

  // How the setting stores "none", which users give and see as JSON null. "None" differs from
  // unset: an unset setting is NULL and is not shown. If none is not allowed, JSON null restores
  // the default, which may be unset.
  enum class None : uint8_t { not_allowed, as_null, as_empty } none = None::not_allowed;

  // Where the registry keeps it. Dumps name the columns of the earlier releases, so those stay. A
  // new setting goes into the JSON column, and so needs no update script. A null_means_default
  // column gives the default when it is NULL, as the JSON does when it lacks the key.
  enum class Storage : uint8_t { column, null_means_default, json } storage = Storage::column;

  [[nodiscard]] bool can_be_given() const { return kind != Kind::state && kind != Kind::origin; }
};

constexpr auto kSettingSpecs = [] {
  using enum SettingSpec::Kind;
  using enum SettingSpec::None;
  using enum SettingSpec::Storage;
  constexpr const char* unset = nullptr;
  return std::to_array<SettingSpec>({
      {"name", state, TEXTOID},
      {"sequence", state, REGCLASSOID},
      {"made_table", origin, BOOLOID, "false"},
      {"key_given", origin, BOOLOID, "false"},
      {"counted_at", state, INT8OID, "0"},      // the next ticket when the table was last counted
      {"occupied", state, INT8ARRAYOID, "{}"},  // that count, by length
#define SETTING(name, kind, type, default_text, none, storage) \
  {name, kind, type##OID, default_text, none, storage},
#include "core/words/defaults.inc"
#undef SETTING
      {"finds_times", origin, BOOLOID, unset, not_allowed, json},
      {"finds_flags", origin, BOOLOID, unset, not_allowed, json},
      {"zone_given", origin, BOOLOID, unset, not_allowed, json},
      {"guard_given", origin, BOOLOID, unset, not_allowed, json},
      {"table_names", origin, TEXTARRAYOID, unset, not_allowed, json},
  });
}();

// Names one setting. A string literal that is not in the table above does not compile.
class Setting {
 public:
  consteval Setting(const char* name) {  // NOLINT(google-explicit-constructor)
    while (kSettingSpecs[index_].name != name) ++index_;
  }

  static constexpr Setting at(size_t index) { return Setting(index); }

  static std::optional<Setting> named(std::string_view name) {
    const auto* spec = std::ranges::find(kSettingSpecs, name, &SettingSpec::name);
    if (spec == kSettingSpecs.end()) return std::nullopt;
    return at(spec - kSettingSpecs.begin());
  }

  [[nodiscard]] constexpr size_t index() const { return index_; }
  [[nodiscard]] const char* name() const { return kSettingSpecs[index_].name.data(); }
  const SettingSpec* operator->() const { return &kSettingSpecs[index_]; }
  bool operator==(const Setting&) const = default;

 private:
  explicit constexpr Setting(size_t index) : index_(index) {}

  size_t index_ = 0;
};

template <typename Visit>
void for_each_setting(Visit visit) {
  for (size_t i = 0; i < kSettingSpecs.size(); ++i) visit(Setting::at(i));
}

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

  // Whether the blocked list is exactly these words.
  [[nodiscard]] bool blocks(std::span<const std::string_view> words) const;

  // Whether it is the default list of 1.1.0, or for a snowflake that of 1.0.0.
  [[nodiscard]] bool has_early_blocked_list() const;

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
Datum detoasted_copy(Setting setting, Datum value);

}  // namespace shortcode
