// The loop behind every way of making a code: propose, screen, claim, and again for those that
// failed.
#pragma once

#include "pg/strategies/strategy.h"
#include "pg/support/lock.h"

namespace shortcode {

// Returns the state that the word lists give the code: proposed, reserved or blocked.
Item::State screen_words(const Config& config, std::string_view code);

// Returns the same generator, or a new one if the space has changed. Call it after any wait.
// Reopening the space also detects a partition that has lost its unique index meanwhile.
Generator& latest_version_of(Generator& generator);

// Tries the items' candidates, and leaves each item done, clashed or unconfirmed.
using Claim = void (*)(Generator&, Items);
void claim_if_free(Generator& generator, Items items);

// Calls the generator's own strategy, which may change between the rounds of assign_codes.
void propose_by_strategy(Generator& generator, Items items);

// Proposes and claims until every item is done. Returns the latest generator, as the settings may
// have changed.
Generator& assign_codes(Generator& generator, Propose propose, Items items,
                        FunctionRef<void(Generator&, Items)> claim);

// For the guard and next_code, whose caller goes on to insert the row.
std::string_view choose_early_code(Generator& generator, const Row& row);

// Makes codes that have no rows yet.
void reserve_codes(Generator& generator, Propose propose, int64_t count, Claim claim,
                   CodeVisitor visit);

// The guard and next_code choose a code for a row that someone else then inserts. Until that row is
// in the index, a lock on the code, its hold, keeps other connections from choosing the same one.
Lock hold_on(const Table& table, const Item& item);

}  // namespace shortcode
