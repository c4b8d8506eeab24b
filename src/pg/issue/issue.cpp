#include "pg/issue/issue.h"

#include "pg/issue/conflicts.h"
#include "pg/issue/reuse.h"
#include "pg/issue/validate.h"
#include "pg/space/cache.h"
#include "pg/store/visibility.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/leases.h"

namespace shortcode {
namespace {

void generate(Space*& space, Items items) {
  while (!items.empty()) {
    propose_candidates(space->generator, space->strategy().propose, items);
    store_items(*space, items);
    items = count_setbacks(space->config, items);
    space = &refresh(*space, items);
  }
}

// A URL's later items find the row of its first, just as later single calls would.
void reuse_or_generate(Space*& space, Items items) {
  const Items firsts = gather_first_of_each_url(items);
  generate(space, gather(firsts, [&](Item& item) { return !settle_by_reuse(*space, item); }));
  for (Item* repeat : items.subspan(firsts.size())) {
    if (!settle_by_reuse(*space, *repeat)) generate(space, {&repeat, 1});
  }
}

// Becoming a pool waits for nobody, so a lease may have taken a code between its draw and its row.
void require_not_leased(const Space& began, const Space& ended, std::span<const Item> batch) {
  if (&began.strategy() == &ended.strategy()) return;
  for (const Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state != Item::State::settled || !is_on_lease(ended.generator, item.code)) continue;
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("space \"%s\" leased one of this call's codes meanwhile", ended.config.name),
            errhint("Retry the transaction."));
  }
}

}  // namespace

void issue(Space& space, std::span<Item> batch, size_t first_element) {
  for (size_t i = 0; i < batch.size(); ++i) {
    CHECK_FOR_INTERRUPTS();
    validate(space, batch[i], first_element == 0 ? 0 : first_element + i);
  }

  // Aliases go first, so that no generated code of the batch takes one.
  const Items items = pointers_to(batch);
  const Items aliases = gather_proposed(items);
  Space* current = &space;
  if (!aliases.empty()) {
    store_items(space, aliases);
    current = &refresh(space, {});
    for (const Item* alias : aliases) on_alias(current->generator, alias->result().code);
  }
  reuse_or_generate(current, items.subspan(aliases.size()));

  require_not_leased(space, *current, batch);
  reveal_issued_rows();
}

Space& refresh(Space& space, Items unsettled) {
  Space& latest = latest_version_of(space);
  if (&latest == &space || latest.code_column != space.code_column ||
      latest.table().url.number != space.table().url.number) {
    return space;
  }
  for (Item* item : unsettled) {
    item->attempts.length = std::min<int>(item->attempts.length, latest.config.growth.max_length);
  }
  return latest;
}

void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work) {
  Space& space = open_space(name, Access::write);
  Relation table = table_open(space.table().id, NoLock);
  work(space);
  table_close(table, NoLock);
}

}  // namespace shortcode
