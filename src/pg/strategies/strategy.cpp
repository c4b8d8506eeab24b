#include "pg/strategies/strategy.h"

#include "pg/store/read/probe.h"
#include "pg/strategies/tickets.h"
#include "pg/support/lock.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr std::array kStrategies = {&kRandom, &kHash, &kCounter, &kScrambled, &kPool, &kSnowflake};

std::string_view read_prefix(const Generator& generator, NullableDatum value) {
  const Column& column = generator.store.table.prefix;
  std::string_view text = value.isnull ? "" : call_type_output(column.type, value.value);
  while (column.type == BPCHAROID && text.ends_with(' ')) text.remove_suffix(1);

  const std::span<char> prefix = copy_of<char>(text.substr(0, Format::kMaxPrefixSize + 1));
  if (generator.config.format.make_prefix(prefix)) return {prefix.data(), prefix.size()};
  ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
          errmsg("column \"%s\" cannot start a code with %s", column.name,
                 value.isnull ? "NULL" : psprintf("\"%s\"", excerpt(text))),
          errdetail("The format of space \"%s\" needs 1 to %zu letters and digits there.",
                    generator.config.name, Format::kMaxPrefixSize));
}

// Codes in people's hands must go on being read as they were.
std::optional<Setting> find_format_change(const Config& before, const Config& after) {
  if (before.differs_in("format", after) || (before.has_format && !after.has_format))
    return Setting("format");
  if (before.format.has_check() && before.differs_in("alphabet", after)) return Setting("alphabet");
  return std::nullopt;
}

std::optional<Setting> find_frozen_change(const Generator& before, const Generator& after) {
  if (const auto setting = find_format_change(before.config, after.config)) return setting;
  if (&before.strategy != &after.strategy) {
    const bool counts = before.strategy.is_counter_based() || after.strategy.is_counter_based();
    return counts ? std::optional(Setting("strategy")) : std::nullopt;
  }
  for (const Setting setting : before.strategy.frozen_settings) {
    if (before.config.differs_in(setting, after.config)) return setting;
  }
  return std::nullopt;
}

[[noreturn]] void report_frozen(const Generator& generator, Setting setting) {
  ereport(
      ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
      errmsg("cannot change %s of space \"%s\", which has issued codes", setting.name(),
             generator.config.name),
      errdetail("New codes could repeat ones that were leased or deleted, or old ones be misread."),
      generator.store.table.is_built_in
          ? errhint("If that does no harm, call shortcode.move_links, and then drop the space, "
                    "create it again and resync it.")
          : errhint("If that does no harm, drop the space, create it again and resync it."));
}

void require_nothing_issued(const Generator& generator, Setting setting) {
  if (peek_ticket(generator.config) > 0) report_frozen(generator, setting);
}

// Codes that were imported, or made before the space was defined again, are in people's hands too.
void require_no_formatted_codes(const Config& before, const Generator& after) {
  const auto setting = find_format_change(before, after.config);
  if (!setting || !before.has_format) return;
  survey_codes(after.store.reader, [&](std::string_view code) {
    CodeBuffer buffer;
    if (before.format.read(code, Encoding::other, buffer)) report_frozen(after, *setting);
  });
}

void restart_unused_space(Generator& generator, Setting setting) {
  Config& config = generator.config;
  LockRelationOid(config.sequence, AccessExclusiveLock);
  require_nothing_issued(generator, setting);

  // ResetSequence gives the sequence new storage, so a rollback also returns any tickets taken
  // under the new settings.
  ResetSequence(config.sequence);
  config.settings.set("counted_at", Int64GetDatum(0));
  config.settings.set("occupied", PointerGetDatum(construct_empty_array(INT8OID)));
}

}  // namespace

const Strategy& strategy_named(std::string_view name) {
  for (const Strategy* strategy : kStrategies) {
    if (name == strategy->name) return *strategy;
  }
  const char* names = nullptr;
  for (const Strategy* strategy : kStrategies) {
    names = names == nullptr ? strategy->name : psprintf("%s, %s", names, strategy->name);
  }
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("unknown strategy \"%s\"", excerpt(name)), errhint("Use one of: %s.", names));
}

void require_node_below_nodes(Config& config) {
  const Blocks& blocks = config.blocks;
  if (blocks.node >= 0 && blocks.node < blocks.nodes) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("node must be between 0 and %d, not %d", blocks.nodes - 1, blocks.node),
          errhint("It counts from 0, and stays below nodes."));
}

std::optional<std::string_view> own_spelling(const Generator& generator, std::string_view code,
                                             CodeBuffer& buffer) {
  const auto spelled = generator.config.format.read(code, Encoding::other, buffer);
  return spelled && generator.store.table.is_same_code(*spelled, code) ? spelled : std::nullopt;
}

std::optional<std::string_view> own_symbols(const Generator& generator, std::string_view code,
                                            CodeBuffer& buffer) {
  const Format& format = generator.config.format;
  const auto spelled = own_spelling(generator, code, buffer);
  if (!spelled) return std::nullopt;
  return format.symbols_in(*spelled, buffer).substr(0, format.length_of(code));
}

bool could_generate(const Generator& generator, std::string_view code) {
  const Config& config = generator.config;
  const int length = config.format.length_of(code);
  CodeBuffer buffer;
  return length >= config.growth.min_length && length <= config.growth.max_length &&
         own_spelling(generator, code, buffer);
}

void survey_own_codes(const Generator& generator, CodeVisitor visit) {
  CodeBuffer buffer;
  survey_codes(generator.store.reader, [&](std::string_view stored) {
    if (const auto symbols = own_symbols(generator, stored, buffer)) visit(*symbols);
  });
}

void require_prefix_is_possible(const Generator& generator) {
  if (!generator.config.format.has_prefix() || generator.strategy.takes_prefix) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("a format with a {column} is not supported with strategy \"%s\"",
                 generator.strategy.name),
          errhint("Use strategy \"random\", or write the prefix as fixed text."));
}

const Row& with_prefix(const Generator& generator, const Row& row) {
  const Table& table = generator.store.table;
  if (!table.prefix || !row.prefix.empty()) return row;

  Row& whole = make<Row>(with_value_for(table, row, table.prefix));
  whole.prefix = read_prefix(generator, value_in_row(table, whole, table.prefix));
  return whole;
}

void for_each_group_of_rivals(const Table& table, Items items, FunctionRef<void(Items)> visit) {
  for_each_scope(table, items, [&](Items in_scope) {
    for_each_group(
        in_scope, [](const Item& item) { return hash_of_text(item.row->prefix); },
        [](const Item& a, const Item& b) { return a.row->prefix == b.row->prefix; }, visit);
  });
}

bool transition_blocks_writers(const Generator& before, const Generator& after) {
  const auto frozen = find_frozen_change(before, after);
  if (frozen) require_nothing_issued(after, *frozen);
  // Leaving the pool strategy must wait for leases in progress, because other strategies check the
  // pool only if it had codes when they opened it. A change of history must wait for writers,
  // because they would go on using the old one.
  return frozen || before.config.differs_in("history_table", after.config) ||
         before.config.has_history() != after.config.has_history() ||
         (after.config.has_history() && before.config.differs_in("scope_column", after.config)) ||
         (&before.strategy == &kPool && &after.strategy != &kPool);
}

void make_transition(const Generator& before, Generator& after) {
  if (transition_blocks_writers(before, after))
    LockRelationOid(after.store.table.id, ShareRowExclusiveLock);
  const auto frozen = find_frozen_change(before, after);
  if (frozen) restart_unused_space(after, *frozen);
  require_no_formatted_codes(before.config, after);
  before.strategy.on_leave(before, after);
  if (before.config.differs_in("alphabet", after.config)) respell_leases(after);
  if (frozen) {
    after.strategy.on_create(after);
  } else {
    after.strategy.on_alter(before, after);
  }
}

}  // namespace shortcode
