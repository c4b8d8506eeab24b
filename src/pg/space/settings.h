// A space's row in shortcode._settings.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

constexpr std::string_view kBuiltInSpace = "links";

// In the table's order. From `strategy` to `key` it is also the order of the SQL arguments.
enum class Setting : uint8_t {
  name,
  sequence,
  made_table,
  key_given,
  counted_at,  // the counter when the table was last counted
  occupied,    // that count, by length
  url_column,
  strategy,
  alphabet,
  min_length,
  max_length,
  max_fill,
  max_attempts,
  reserved,
  blocked,
  schemes,
  reuse,
  node,
  nodes,
  block_size,
  epoch,
  key,
};

constexpr size_t kSettingCount = static_cast<size_t>(Setting::key) + 1;

// Every value is detoasted. Only url_column may be absent, and is then 0.
class Settings {
 public:
  static Settings defaults(std::string_view name, Oid sequence);

  Datum& operator[](Setting setting) { return values_[static_cast<size_t>(setting)]; }
  Datum operator[](Setting setting) const { return values_[static_cast<size_t>(setting)]; }

  [[nodiscard]] Oid sequence() const { return DatumGetObjectId((*this)[Setting::sequence]); }

  // Takes the arguments from `strategy` to `key` that are not NULL.
  void take_arguments(FunctionCallInfo fcinfo, int first_position);

 private:
  std::array<Datum, kSettingCount> values_{};
};

// These see the latest committed settings, at any isolation level.
std::optional<Settings> find_settings(std::string_view name);
void for_each_settings(FunctionRef<void(const Settings&)> visit);

// The caller holds the lock on the name.
void save_settings(const Settings& settings);
void delete_settings(std::string_view name);

Oid settings_table();

}  // namespace shortcode
