#include "pg/settings/registry.h"

#include "pg/settings/json.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr const char* kTable = "_settings";

constexpr const char* kJsonColumn = "settings";

using Storage = SettingSpec::Storage;

bool has_column(Setting setting) {
  return setting->kind != SettingSpec::Kind::place && setting->storage != Storage::json;
}

// The open table, with its columns matched to the settings.
class Registry {
 public:
  explicit Registry(LOCKMODE mode) : table_(open_own_table(kTable, mode)) {
    for (int i = 0; i < table_->rd_att->natts; ++i) {
      const std::string_view name = NameStr(TupleDescAttr(table_->rd_att, i)->attname);
      const auto setting = Setting::named(name);
      if (setting && has_column(*setting)) {
        require_own_column(table_, i, (*setting)->type);
        columns_[setting->index()] = static_cast<AttrNumber>(i + 1);
      } else if (name == kJsonColumn) {
        require_own_column(table_, i, JSONBOID);
        json_column_ = static_cast<AttrNumber>(i + 1);
      } else if (mode != AccessShareLock) {
        // Reading can ignore the column, but a write would lose its value.
        report_damaged(table_);
      }
    }
    for_each_setting([&](Setting setting) {
      if (has_column(setting) && setting->storage == Storage::column &&
          columns_[setting.index()] == InvalidAttrNumber)
        report_damaged(table_);
    });
  }

  void close(LOCKMODE mode) { table_close(table_, mode); }

  // Visits the row with that name. With no name, it visits every row in order of name.
  void scan(std::optional<std::string_view> name, FunctionRef<void(HeapTuple)> visit) const {
    const AttrNumber key_column = columns_[Setting("name").index()];
    ScanKeyData key;
    ScanKeyInit(&key, key_column, BTEqualStrategyNumber, F_TEXTEQ, text_of(name.value_or("")));
    SysScanDesc scan = systable_beginscan(table_, own_index(table_, {&key_column, 1}), true,
                                          nullptr, name ? 1 : 0, &key);
    while (HeapTuple row = systable_getnext(scan)) {
      CHECK_FOR_INTERRUPTS();
      visit(row);
    }
    systable_endscan(scan);
  }

  Settings read(HeapTuple row) const {
    Settings settings;
    for_each_setting([&](Setting setting) {
      NullableDatum stored = value_in(row, columns_[setting.index()]);
      if (!stored.isnull) {
        stored.value = detoasted_copy(setting, stored.value);
      } else if (setting->storage != Storage::column) {
        stored = default_of(setting);
      } else if (has_column(setting) && setting->none != SettingSpec::None::as_null) {
        report_damaged(table_);
      }
      settings.set(setting, stored);
    });
    if (const NullableDatum json = value_in(row, json_column_); !json.isnull) {
      Jsonb* object = DatumGetJsonbP(json.value);
      if (!JB_ROOT_IS_OBJECT(object)) report_damaged(table_);
      read_stored_json(&object->root, JsonForm::registry, settings);
    }
    return settings;
  }

  void insert(const Settings& settings) const {
    std::array<Datum, kSettingSpecs.size()> values{};
    std::array<bool, kSettingSpecs.size()> nulls{};
    const auto store = [&](AttrNumber column, NullableDatum value) {
      if (column == InvalidAttrNumber) report_damaged(table_);
      values[column - 1] = value.value;
      nulls[column - 1] = value.isnull;
    };
    for_each_setting([&](Setting setting) {
      if (has_column(setting)) store(columns_[setting.index()], settings.nullable(setting));
    });
    store(json_column_, present(json_of(settings, JsonForm::registry)));
    HeapTuple row = heap_form_tuple(table_->rd_att, values.data(), nulls.data());
    CatalogTupleInsert(table_, row);
    tell_repack_of_insert(table_, row);
  }

  void remove(std::string_view name) const {
    scan(name, [&](HeapTuple row) {
      CatalogTupleDelete(table_, &row->t_self);
      tell_repack_of_delete(table_, row->t_self);
    });
    CacheInvalidateRelcache(table_);
  }

 private:
  NullableDatum value_in(HeapTuple row, AttrNumber column) const {
    NullableDatum stored = kNull;
    if (column != InvalidAttrNumber)
      stored.value = heap_getattr(row, column, table_->rd_att, &stored.isnull);
    return stored;
  }

  Relation table_;
  AttrNumber json_column_ = InvalidAttrNumber;
  std::array<AttrNumber, kSettingSpecs.size()> columns_{};
};

void read_rows(std::optional<std::string_view> name, FunctionRef<void(const Settings&)> visit) {
  Registry registry(AccessShareLock);
  registry.scan(name, [&](HeapTuple row) { visit(registry.read(row)); });
  registry.close(AccessShareLock);
}

void replace_row(std::string_view name, const Settings* settings) {
  Registry registry(RowExclusiveLock);
  registry.remove(name);
  if (settings != nullptr) registry.insert(*settings);
  registry.close(NoLock);
  CommandCounterIncrement();
}

}  // namespace

std::optional<Settings> find_settings(std::string_view name) {
  std::optional<Settings> found;
  if (name.size() >= NAMEDATALEN) return found;
  read_rows(name, [&](const Settings& settings) { found = settings; });
  return found;
}

void for_each_settings(FunctionRef<void(const Settings&)> visit) {
  read_rows(std::nullopt, visit);
}

void save_settings(const Settings& settings) {
  require_updated_extension();
  replace_row(view_of(settings["name"]), &settings);
}

void delete_settings(std::string_view name) {
  replace_row(name, nullptr);
}

bool is_extension_updated() {
  return get_attnum(settings_table(), kJsonColumn) != InvalidAttrNumber;
}

void require_updated_extension() {
  if (is_extension_updated()) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("settings cannot be saved until the shortcode extension is updated"),
          errhint("Run: ALTER EXTENSION shortcode UPDATE;"));
}

Oid settings_table() {
  return own_relation(kTable);
}

}  // namespace shortcode
