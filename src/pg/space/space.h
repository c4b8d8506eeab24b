// A space: its settings, its table and its strategy.
#pragma once

#include "pg/strategies/prefixes.h"
#include "pg/support/text.h"

namespace shortcode {

struct Space {
  // In the current memory context, with its table not yet inspected. Refuses settings that make no
  // sense.
  Space(const Settings& settings, CodeColumn column)
      : code_column(column),
        config(settings, length_limit_of(column)),
        generator{strategy_named(view_of(settings["strategy"])), config, store} {
    require_prefix_is_possible(generator);
    strategy().on_load(config);
  }
  Space(const Space&) = delete;

  // The table is locked.
  void inspect_table() {
    shortcode::inspect_table(store.table, code_column, config.settings);
    if (config.format.has_prefix())
      store.table.prefix = find_column(store.table.id, copy_of(config.format.column()).data());
    inspect_history(store.history, store.table, config.settings);
    store.reader.history = store.history.is_readable ? &store.history_reader : nullptr;
  }

  [[nodiscard]] const Strategy& strategy() const { return generator.strategy; }
  [[nodiscard]] const Table& table() const { return store.table; }

  CodeColumn code_column;
  Config config;
  Store store;
  Generator generator;

  // Kept by the cache.
  bool is_loaded = false;
  bool is_adopted = false;
  bool may_be_claimed = false;  // so a restore's comment, which invalidates nothing, may end it
  bool is_retired = false;
  int users = 0;
};

}  // namespace shortcode
