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

// A URL's later items find the row of its first, just as later single calls would.
Generator& reuse_or_generate(Generator& generator, Items items) {
  Generator* current = &generator;
  const auto issue_codes = [&](Items some) {
    some = gather(some, [&](Item& item) { return !settle_by_reuse(*current, item); });
    current = &settle(*current, propose_by_strategy, some, store_items);
  };
  const Items firsts = gather_first_of_each_url(items);
  issue_codes(firsts);
  for_each_step(items.subspan(firsts.size()), 1, issue_codes);
  return *current;
}

// Becoming a pool waits for nobody, so a lease may have taken a code between its draw and its row.
void require_not_leased(const Generator& began, const Generator& ended,
                        std::span<const Item> batch) {
  if (&began.strategy == &ended.strategy) return;
  for (const Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state != Item::State::settled || !is_on_lease(ended, item.code)) continue;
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
  Generator* current = &latest_version_of(space.generator);
  if (!aliases.empty()) {
    store_items(*current, aliases);
    current = &latest_version_of(*current);
    for (const Item* alias : aliases) on_alias(*current, alias->result().code);
  }
  require_not_leased(*current, reuse_or_generate(*current, items.subspan(aliases.size())), batch);
  reveal_issued_rows();
}

void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work) {
  Space& space = open_space(name, Access::write);
  Relation table = table_open(space.table().id, NoLock);
  work(space);
  table_close(table, NoLock);
}

}  // namespace shortcode
