// A space: its settings, its table and its strategy.
#pragma once

#include "pg/store/history/history.h"
#include "pg/strategies/strategy.h"
#include "pg/support/text.h"

namespace shortcode {

struct Space {
  // Builds the space in the current memory context, without inspecting its table. Raises an error
  // for invalid settings.
  Space(const Settings& settings, CodeColumn column)
      : code_column(column),
        config(settings, length_limit_of(column)),
        generator{strategy_named(view_of(settings["strategy"])), config, store} {
    require_prefix_is_possible(generator);
    strategy().on_load(config);
  }
  Space(const Space&) = delete;

  // The table must be locked.
  void inspect_table() {
    with_no_more_rights_than_owner(code_column.table, [&] {
      shortcode::inspect_table(store.table, code_column, config.settings);
      if (config.format.has_prefix())
        store.table.prefix = find_column(store.table.id, config.format.column());
      inspect_history(store.history_table, store.table, config.settings);
    });
    store.reader.history = nullptr;
    if (store.history_table.is_readable) {
      store.reader.history =
          &former_codes_in_own_table(store.table, store.history_table, store.queries);
    } else if (config.has_history() && !store.history_table.is_wanted &&
               has_plain_scope(store.table)) {
      store.reader.history = &former_codes_in_shared_table(store.table);
    }
  }

  [[nodiscard]] const Strategy& strategy() const { return generator.strategy; }
  [[nodiscard]] const Table& table() const { return store.table; }
  [[nodiscard]] bool has_urls() const { return !config.settings.is_none("url_column"); }

  // Whether the setting is not as it was `before`, which is nullptr for a new space.
  [[nodiscard]] bool has_new(Setting setting, const Settings* before) const {
    return before == nullptr || !before->agrees_on(setting, config.settings);
  }

  CodeColumn code_column;
  Config config;
  Store store;
  Generator generator;

  // Kept by the cache, which cache.cpp explains.
  bool is_loaded = false;
  bool is_adopted = false;
  bool may_be_claimed = false;  // the built-in space, while it is empty
  List* former_name_hashes = NIL;
  bool is_retired = false;
  int users = 0;
};

}  // namespace shortcode
