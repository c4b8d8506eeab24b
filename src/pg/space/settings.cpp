#include "pg/space/settings.h"

#include "core/words.h"
#include "pg/support/own_objects.h"
#include "pg/support/random.h"
#include "pg/support/text.h"

extern "C" {
#include <catalog/indexing.h>
#include <utils/datum.h>
#include <utils/inval.h>
}

namespace shortcode {
namespace {

constexpr const char* kTable = "_settings";
constexpr std::array<Oid, kSettingCount> kTypes = {
    TEXTOID, REGCLASSOID,  BOOLOID,        BOOLOID,      INT8OID, INT8ARRAYOID,
    NAMEOID, TEXTOID,      TEXTOID,        INT4OID,      INT4OID, FLOAT8OID,
    INT4OID, TEXTARRAYOID, TEXTARRAYOID,   TEXTARRAYOID, BOOLOID, INT4OID,
    INT4OID, INT8OID,      TIMESTAMPTZOID, BYTEAOID};
constexpr std::array<AttrNumber, 1> kNameColumn = {1};

// 2026-01-01 UTC.
constexpr TimestampTz kDefaultEpoch = 9497 * USECS_PER_DAY;

Datum detoasted_copy(Setting setting, Datum value) {
  int16 size = 0;
  bool by_value = false;
  get_typlenbyval(kTypes[static_cast<size_t>(setting)], &size, &by_value);
  return size == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(value))
                    : datumCopy(value, by_value, size);
}

Settings read_row(Relation table, HeapTuple row) {
  Settings settings;
  for (size_t i = 0; i < kSettingCount; ++i) {
    const auto setting = static_cast<Setting>(i);
    bool is_null = false;
    const Datum value = heap_getattr(row, static_cast<int>(i) + 1, table->rd_att, &is_null);
    if (is_null && setting != Setting::url_column) report_damaged(table);
    if (!is_null) settings[setting] = detoasted_copy(setting, value);
  }
  return settings;
}

// With no name, every row in order of name.
void scan_rows(Relation table, std::optional<std::string_view> name,
               FunctionRef<void(HeapTuple)> visit) {
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_TEXTEQ, text_of(name.value_or("")));
  SysScanDesc scan =
      systable_beginscan(table, own_index(table, kNameColumn), true, nullptr, name ? 1 : 0, &key);
  while (HeapTuple row = systable_getnext(scan)) {
    CHECK_FOR_INTERRUPTS();
    visit(row);
  }
  systable_endscan(scan);
}

void read_rows(std::optional<std::string_view> name, FunctionRef<void(const Settings&)> visit) {
  Relation table = open_own_table(kTable, kTypes, AccessShareLock);
  bool saw_built_in = false;
  scan_rows(table, name, [&](HeapTuple row) {
    const Settings settings = read_row(table, row);
    saw_built_in |= view_of(settings[Setting::name]) == kBuiltInSpace;
    visit(settings);
  });
  table_close(table, AccessShareLock);

  // The install script adds no row for it, or a restore would add a second.
  if (!saw_built_in && name.value_or(kBuiltInSpace) == kBuiltInSpace) {
    visit(Settings::defaults(kBuiltInSpace, own_relation("links_code_seq")));
  }
}

void replace_row(std::string_view name, const Settings* settings) {
  Relation table = open_own_table(kTable, kTypes, RowExclusiveLock);
  scan_rows(table, name, [&](HeapTuple row) { CatalogTupleDelete(table, &row->t_self); });
  if (settings != nullptr) {
    std::array<Datum, kSettingCount> values{};
    std::array<bool, kSettingCount> nulls{};
    for (size_t i = 0; i < kSettingCount; ++i) values[i] = (*settings)[static_cast<Setting>(i)];
    nulls[static_cast<size_t>(Setting::url_column)] = (*settings)[Setting::url_column] == 0;
    CatalogTupleInsert(table, heap_form_tuple(table->rd_att, values.data(), nulls.data()));
  }
  CacheInvalidateRelcache(table);
  table_close(table, NoLock);
  CommandCounterIncrement();
}

}  // namespace

Settings Settings::defaults(std::string_view name, Oid sequence) {
  constexpr std::array<std::string_view, 2> kSchemes = {"http", "https"};
  std::array<uint8_t, 16> key{};
  fill_random(key);

  Settings settings;
  settings[Setting::name] = text_of(name);
  settings[Setting::sequence] = ObjectIdGetDatum(sequence);
  settings[Setting::made_table] = BoolGetDatum(false);
  settings[Setting::key_given] = BoolGetDatum(false);
  settings[Setting::counted_at] = Int64GetDatum(0);
  settings[Setting::occupied] = PointerGetDatum(construct_empty_array(INT8OID));
  settings[Setting::url_column] = DirectFunctionCall1(namein, CStringGetDatum("url"));
  settings[Setting::strategy] = text_of("random");
  settings[Setting::alphabet] = text_of("unambiguous");
  settings[Setting::min_length] = Int32GetDatum(6);
  settings[Setting::max_length] = Int32GetDatum(32);
  settings[Setting::max_fill] = Float8GetDatum(0.01);
  settings[Setting::max_attempts] = Int32GetDatum(12);
  settings[Setting::reserved] = text_array_of(default_reserved());
  settings[Setting::blocked] = text_array_of(default_blocked());
  settings[Setting::schemes] = text_array_of(kSchemes);
  settings[Setting::reuse] = BoolGetDatum(false);
  settings[Setting::node] = Int32GetDatum(0);
  settings[Setting::nodes] = Int32GetDatum(1);
  settings[Setting::block_size] = Int64GetDatum(1'000'000);
  settings[Setting::epoch] = TimestampTzGetDatum(kDefaultEpoch);
  settings[Setting::key] = text_of({reinterpret_cast<const char*>(key.data()), key.size()});
  return settings;
}

void Settings::take_arguments(FunctionCallInfo fcinfo, int first_position) {
  int position = first_position;
  for (auto i = static_cast<size_t>(Setting::strategy); i < kSettingCount; ++i, ++position) {
    if (PG_ARGISNULL(position)) continue;
    const auto setting = static_cast<Setting>(i);
    (*this)[setting] = detoasted_copy(setting, PG_GETARG_DATUM(position));
    if (setting == Setting::key) (*this)[Setting::key_given] = BoolGetDatum(true);
  }
}

std::optional<Settings> find_settings(std::string_view name) {
  std::optional<Settings> found;
  read_rows(name, [&](const Settings& settings) { found = settings; });
  return found;
}

void for_each_settings(FunctionRef<void(const Settings&)> visit) {
  read_rows(std::nullopt, visit);
}

void save_settings(const Settings& settings) {
  replace_row(view_of(settings[Setting::name]), &settings);
}

void delete_settings(std::string_view name) {
  replace_row(name, nullptr);
}

Oid settings_table() {
  return own_relation(kTable);
}

}  // namespace shortcode
