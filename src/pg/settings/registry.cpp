#include "pg/settings/registry.h"

#include "pg/support/own_objects.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr const char* kTable = "_settings";

bool is_stored(Setting setting) {
  return setting->kind != SettingSpec::Kind::place;
}

// The open table, with its columns matched to the settings.
class Registry {
 public:
  explicit Registry(LOCKMODE mode) : table_(open_own_table(kTable, mode)) {
    for (int i = 0; i < table_->rd_att->natts; ++i) {
      const auto setting = Setting::named(NameStr(TupleDescAttr(table_->rd_att, i)->attname));
      if (setting && is_stored(*setting)) {
        require_own_column(table_, i, (*setting)->type);
        columns_[setting->index()] = static_cast<AttrNumber>(i + 1);
      } else if (mode != AccessShareLock) {
        // The column is from a later release. Reading can ignore it, but a write would lose its
        // value.
        report_damaged(table_);
      }
    }
    for_each_setting([&](Setting setting) {
      if (is_stored(setting) && !setting->is_added && !has(setting)) report_damaged(table_);
    });
  }

  void close(LOCKMODE mode) { table_close(table_, mode); }

  [[nodiscard]] bool has(Setting setting) const {
    return columns_[setting.index()] != InvalidAttrNumber;
  }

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
      NullableDatum stored = kNull;
      if (has(setting)) {
        stored.value = heap_getattr(row, columns_[setting.index()], table_->rd_att, &stored.isnull);
      }
      if (!stored.isnull) {
        stored.value = detoasted_copy(setting, stored.value);
      } else if (setting->is_added) {
        stored = default_of(setting);
      } else if (is_stored(setting) && setting->none != SettingSpec::None::as_null) {
        report_damaged(table_);
      }
      settings.set(setting, stored);
    });
    return settings;
  }

  void insert(const Settings& settings) const {
    std::array<Datum, kSettingSpecs.size()> values{};
    std::array<bool, kSettingSpecs.size()> nulls{};
    for_each_setting([&](Setting setting) {
      if (has(setting)) {
        values[columns_[setting.index()] - 1] = settings[setting];
        nulls[columns_[setting.index()] - 1] = !settings.is_set(setting);
      } else if (is_stored(setting) && !settings.agrees_on(setting, Settings::defaults(""))) {
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("%s needs a later version of the shortcode extension", setting.name()),
                errhint("Run: ALTER EXTENSION shortcode UPDATE;"));
      }
    });
    CatalogTupleInsert(table_, heap_form_tuple(table_->rd_att, values.data(), nulls.data()));
  }

  void remove(std::string_view name) const {
    scan(name, [&](HeapTuple row) { CatalogTupleDelete(table_, &row->t_self); });
    CacheInvalidateRelcache(table_);
  }

 private:
  Relation table_;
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
  replace_row(view_of(settings["name"]), &settings);
}

void delete_settings(std::string_view name) {
  replace_row(name, nullptr);
}

bool can_store(Setting setting) {
  return get_attnum(settings_table(), setting.name()) != InvalidAttrNumber;
}

const char* update_advice(Setting setting) {
  return can_store(setting) ? "" : " First run ALTER EXTENSION shortcode UPDATE.";
}

Oid settings_table() {
  return own_relation(kTable);
}

}  // namespace shortcode
