// Defining spaces, and the view shortcode.spaces, which locks none of the users' tables.
#include "pg/api/calls.h"
#include "pg/settings/json.h"
#include "pg/space/definition.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

// Returns the settings as they take effect. For example, a strategy may imply reuse.
Settings settings_in_force(const StoredSpace& stored) {
  Settings settings = stored.with_place();
  settings.set("reuse",
               BoolGetDatum(make<Space>(stored.settings, stored.code_column).config.reuse));
  // These two settings apply only to a text column, but may remain from before the column's type
  // changed.
  if (column_at(stored.code_column.table, stored.code_column.number).type == shortcode_type()) {
    settings.set("ignore_case", kNull);
    settings.set("alias_pattern", kNull);
  }
  return settings;
}

}  // namespace

SQL_FUNCTION(define_space) {
  const std::string_view name = required_text(fcinfo, 0, "name");
  define_space(name, changes_from_json(required_argument(fcinfo, 1, "settings")), Expect::either);
  PG_RETURN_VOID();
}

SQL_FUNCTION(create_space) {
  const std::string_view name = required_text(fcinfo, 0, "name");
  required_argument(fcinfo, 2, "code_column");
  Changes changes = Changes::from_arguments(fcinfo);
  const auto url_column = changes.value_of("url_column");
  if (!url_column) changes.set("url_column", kNull);
  // That is the argument's default, which must not stand in the way of a table with no URLs.
  if (url_column && std::string_view(NameStr(*DatumGetName(*url_column))) == "url")
    changes.forget("url_column");
  define_space(name, changes, Expect::new_space);
  PG_RETURN_VOID();
}

SQL_FUNCTION(alter_space) {
  const std::string_view name = required_text(fcinfo, 0, "name");
  Changes changes = Changes::from_arguments(fcinfo);
  // NULL means no change here, so '' stands for no column.
  const auto url_column = changes.value_of("url_column");
  if (url_column && *NameStr(*DatumGetName(*url_column)) == '\0') changes.set("url_column", kNull);
  define_space(name, changes, Expect::existing_space);
  PG_RETURN_VOID();
}

SQL_FUNCTION(drop_space) {
  drop_space(required_text(fcinfo, 0, "name"));
  PG_RETURN_VOID();
}

SQL_FUNCTION(move_links) {
  move_links(makeRangeVarFromNameList(
      textToQualifiedNameList(DatumGetTextPP(required_argument(fcinfo, 0, "target")))));
  PG_RETURN_VOID();
}

SQL_FUNCTION(resync) {
  resync_space(required_text(fcinfo, 0, "space"));
  PG_RETURN_VOID();
}

SQL_FUNCTION(default_reserved) {
  return default_of("reserved").value;
}

SQL_FUNCTION(default_blocked) {
  return default_of("blocked").value;
}

// Each column of the result is the setting of its name.
SQL_FUNCTION(spaces) {
  const ResultRows rows(fcinfo);
  for_each_readable_space([&](const StoredSpace& stored) {
    with_scratch_memory([&] {
      const Settings settings = settings_in_force(stored);
      rows.add_by_name([&](const char* column) {
        const auto setting = Setting::named(column);
        return setting && (*setting)->kind != SettingSpec::Kind::secret
                   ? settings.nullable(*setting)
                   : kNull;
      });
    });
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(settings_of) {
  const auto stored = find_readable_space(view_of(PG_GETARG_DATUM(0)));
  if (!stored) PG_RETURN_NULL();
  return json_of(settings_in_force(*stored));
}

}  // namespace shortcode
