// What a way of making codes must supply.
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

  // Leases outlast a change of strategy, so any space may have codes in the pool.
  bool has_pooled_codes = false;
  PoolCursor pool_cursor{};
  SpareTickets spare_tickets{};
};

// Gives each item its next candidate, or an empty one if the candidate is already known to clash.
// An item's state says what became of its previous candidate.
using Propose = void (*)(Generator&, Items);

using CodeVisitor = FunctionRef<void(std::string_view)>;

// Calls the visitor with the own_symbols of each code.
using CodeSource = FunctionRef<void(CodeVisitor)>;

struct Progress {
  int length;
  std::optional<int64_t> issued;  // at that length
  std::optional<int64_t> until_growth;
  int64_t codes_in_pool = 0;
  std::optional<int64_t> until_full{};  // only for a counter that is at its last length
};

// The hooks that most strategies share.
void require_node_below_nodes(Config& config);
void look_for_pooled_codes(Generator& generator);
bool is_in_pool(const Generator& generator, std::string_view code);

struct Strategy {
  const char* name;

  // Derives settings from others, and refuses those that make no sense even for reading.
  void (*on_load)(Config&) = require_node_below_nodes;

  // Runs before the first write, and refuses settings that this strategy cannot work with.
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

  // Whether a space that has only its mirror must be registered before it can make codes.
  bool registers_on_first_write = false;

  // Is called for a space that has only its mirror, and so no key.
  void (*on_adopt)(const Generator&, bool is_key_given) = [](const Generator&, bool) {};

  // These may change the space's settings, which the caller then saves.
  void (*on_create)(Generator&) = [](Generator&) {};
  void (*on_leave)(const Generator& before, Generator& after) = [](const Generator&, Generator&) {};
  void (*on_alter)(const Generator& before, Generator& after) = [](const Generator&, Generator&) {};
  // Adjusts the counter or the length to all the codes in the table.
  void (*recount)(Generator&, CodeSource);
  // Does the same for newly imported codes alone.
  void (*on_import)(Generator&, CodeSource);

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

// Returns the code as the space itself would spell it. Returns nothing if the code does not fit the
// format, or if the column would treat that spelling as a different code.
std::optional<std::string_view> own_spelling(const Generator& generator, std::string_view code,
                                             CodeBuffer& buffer);

// Like own_spelling, but returns only the generated symbols, without fixed text or the check
// symbol.
std::optional<std::string_view> own_symbols(const Generator& generator, std::string_view code,
                                            CodeBuffer& buffer);

// Whether the space could make the code under its settings as they are now.
bool could_generate(const Generator& generator, std::string_view code);

// Visits the own_symbols of each code in the table that fits the space's format.
void survey_own_codes(const Generator& generator, CodeVisitor visit);

// Refuses a format that starts with a {column}, for a strategy that cannot serve one.
void require_prefix_is_possible(const Generator& generator);

// The row with its prefix, if the format needs one. Refuses a value that cannot be a prefix.
const Row& with_prefix(const Generator& generator, const Row& row);

// Reorders the items, and visits together those that compete for the same codes: they share their
// scope and their prefix.
void for_each_group_of_rivals(const Table& table, Items items, FunctionRef<void(Items)> visit);

// Leased codes stay in the space's pool, and stay promised even if the space changes its strategy.
bool is_on_lease(const Generator& generator, std::string_view code);

// An alias has taken the code, so the pool need no longer hold it.
void on_alias(const Generator& generator, std::string_view code);

// The pool compares bytes, so it must hold leased codes as a new alphabet would write them.
void respell_leases(const Generator& generator);

void forget_pool(std::string_view space);

// The next two refuse a change of settings after which new codes could repeat old ones, or old ones
// be misread.

// Whether the change must wait for the space's writers.
bool transition_blocks_writers(const Generator& before, const Generator& after);

// Brings the counter and the pool in line with the new settings.
void make_transition(const Generator& before, Generator& after);

}  // namespace shortcode
