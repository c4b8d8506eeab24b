// The loop behind every way of making a code: propose, screen, claim, and again for those that
// failed.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Proposed, reserved or blocked.
Item::State screen_words(const Config& config, std::string_view code);

// For a caller that may have waited: the same generator, or that of the settings as they are now.
// Reopening the space also finds a partition that lost its unique index meanwhile.
Generator& latest_version_of(Generator& generator);

// Tries the items' candidates, and leaves each item done, clashed or unconfirmed.
using Claim = void (*)(Generator&, Items);
void claim_if_free(Generator& generator, Items items);

// Whatever strategy the space has by then.
void propose_by_strategy(Generator& generator, Items items);

// Goes on until every item is done. Gives the generator that it ended with.
Generator& assign_codes(Generator& generator, Propose propose, Items items,
                        FunctionRef<void(Generator&, Items)> claim);

// For the guard and next_code, whose caller goes on to insert the row.
std::string_view choose_early_code(Generator& generator, const Row& row);

// Makes codes that have no rows yet.
void reserve_codes(Generator& generator, Propose propose, int64_t count, Claim claim,
                   CodeVisitor visit);

}  // namespace shortcode
