#include "pg/strategies/transition.h"

#include "pg/store/read/survey.h"
#include "pg/strategies/leases.h"
#include "pg/strategies/tickets.h"

namespace shortcode {
namespace {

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
  frozen ? after.strategy.on_create(after) : after.strategy.on_alter(before, after);
}

}  // namespace shortcode
