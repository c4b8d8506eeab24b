// Every setting of a space. Columns of shortcode._settings, arguments of create_space and
// alter_space, and keys of define_space are all matched to this table by name.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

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

  // The default, as text for the type's input function. With neither this nor make_default, the
  // setting starts unset.
  const char* default_text = nullptr;
  Datum (*make_default)() = nullptr;

  // How the setting stores "none", which users give and see as JSON null. "None" differs from
  // unset: an unset setting is NULL and is not shown. If none is not allowed, JSON null restores
  // the default, which may be unset.
  enum class None : uint8_t { not_allowed, as_null, as_empty } none = None::not_allowed;

  // Where the registry keeps it. Dumps name the columns of the earlier releases, so those stay. A
  // new setting goes into the JSON column, and so needs no update script. The default applies if a
  // nullable column or the JSON has no value.
  enum class Storage : uint8_t { column, nullable_column, json } storage = Storage::column;

  [[nodiscard]] bool can_be_given() const { return kind != Kind::state && kind != Kind::origin; }
};

Datum default_reserved_array();
Datum default_blocked_array();
Datum random_key();

constexpr decltype(SettingSpec::make_default) default_maker_of(std::string_view setting) {
  if (setting == "reserved") return default_reserved_array;
  if (setting == "blocked") return default_blocked_array;
  return setting == "key" ? random_key : nullptr;
}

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
  {name, kind, type##OID, default_text, default_maker_of(name), none, storage},
#include "core/words/defaults.inc"
#undef SETTING
      {"finds_times", origin, BOOLOID, nullptr, nullptr, not_allowed, json},
      {"finds_flags", origin, BOOLOID, nullptr, nullptr, not_allowed, json},
      {"zone_given", origin, BOOLOID, nullptr, nullptr, not_allowed, json},
      {"guard_given", origin, BOOLOID, nullptr, nullptr, not_allowed, json},
      {"table_names", origin, TEXTARRAYOID, nullptr, nullptr, not_allowed, json},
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

}  // namespace shortcode
