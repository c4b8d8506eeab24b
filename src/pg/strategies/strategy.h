// What a way of making codes must supply. Code outside this folder only calls the hooks.
#pragma once

#include "pg/settings/config.h"
#include "pg/store/store.h"
#include "pg/strategies/pool_table.h"

namespace shortcode {

struct Strategy;

struct SpareTickets {
  TimestampTz statement = 0;  // when the statement that took them began
  int64_t used = 0;
  int64_t next = 0;
  int64_t end = 0;
};

// All that a strategy sees of a space, and what this backend remembers for it.
struct Generator {
  const Strategy& strategy;
  Config& config;
  Store& store;

  // Set by the cache. `reopen` gives the generator of the space as it is now.
  bool is_stale = false;
  Generator& (*reopen)(const Generator&) = nullptr;

  bool has_pooled_codes = false;  // they stay out on lease after a space has stopped using its pool
  PoolCursor pool_cursor{};
  SpareTickets spare_tickets{};
};

// Gives each item its next candidate, or an empty one for a candidate already known to clash.
// An item's state says what became of its last.
using Propose = void (*)(Generator&, Items);

using CodeVisitor = FunctionRef<void(std::string_view)>;

// Visits codes by their own_symbols.
using CodeSource = FunctionRef<void(CodeVisitor)>;

struct Progress {
  int length;
  std::optional<int64_t> issued;  // at that length
  std::optional<int64_t> until_growth;
  int64_t codes_in_pool = 0;
};

// The hooks that most strategies share.
void require_node_below_nodes(Config& config);
void look_for_pooled_codes(Generator& generator);
bool is_in_pool(const Generator& generator, std::string_view code);

struct Strategy {
  const char* name;

  // Derives settings from others, and refuses those that make no sense even for reading.
  void (*on_load)(Config&) = require_node_below_nodes;

  // Before the first write. Refuses settings that this strategy cannot work with.
  void (*on_open)(Generator&) = look_for_pooled_codes;

  // Refuses an item that it can make no code for.
  void (*on_validate)(const Generator&, const Item&) = nullptr;

  Propose propose;

  // Whether a candidate is promised to someone else.
  bool (*is_withheld)(const Generator&, std::string_view code) = is_in_pool;

  // Whether it can choose a code without the row's URL, as the guard and next_code need.
  bool has_early_codes = true;

  // Whether its format may start with a {column}.
  bool takes_prefix = false;

  // Each is nullptr if the strategy does not offer it.
  void (*lease)(Generator&, int count, CodeVisitor) = nullptr;
  int64_t (*refill)(Generator&, int count) = nullptr;

  // For a space that has only its mirror, and so no key. nullptr if it can work from that alone;
  // otherwise it is registered before its first write.
  void (*on_adopt)(const Generator&, bool is_key_given) = nullptr;

  // These may change the space's settings, which the caller then saves.
  void (*on_create)(Generator&) = [](Generator&) {};
  void (*on_leave)(const Generator& before, Generator& after) = [](const Generator&, Generator&) {};
  void (*on_alter)(const Generator& before, Generator& after) = [](const Generator&, Generator&) {};
  void (*recount)(Generator&, CodeSource);    // goes on after all the codes of the table
  void (*on_import)(Generator&, CodeSource);  // and after these new ones

  Progress (*progress)(const Generator&);

  // The settings that decide which code a ticket yields.
  std::span<const Setting> frozen_settings = {};

  [[nodiscard]] bool is_counter_based() const { return !frozen_settings.empty(); }
};

extern const Strategy kRandom, kHash, kCounter, kScrambled, kPool, kSnowflake;

const Strategy& strategy_named(std::string_view name);

// Makes the item's candidate from its row's prefix and `length` symbols, which `spell` fills in.
template <typename Spell>
void write_candidate(const Config& config, Item& item, int length, Spell spell) {
  const std::string_view prefix = item.row->prefix;
  const std::span<char> whole = item.candidate(prefix.size() + config.format.size_for(length));
  const std::span<char> code = whole.subspan(prefix.copy(whole.data(), prefix.size()));
  spell(code.first(length));
  config.format.arrange(code);
}

// The code as the space itself would write it, if the column would take that for the same code.
std::optional<std::string_view> own_spelling(const Generator& generator, std::string_view code,
                                             CodeBuffer& buffer);

// The symbols that such a code was made from: no fixed text, and no check symbol.
std::optional<std::string_view> own_symbols(const Generator& generator, std::string_view code,
                                            CodeBuffer& buffer);

// Whether the space could make the code under its settings as they are now.
bool could_generate(const Generator& generator, std::string_view code);

// Visits the own_symbols of those of the table's codes that have them.
void survey_own_codes(const Generator& generator, CodeVisitor visit);

}  // namespace shortcode
