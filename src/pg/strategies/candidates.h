// The round that every way of making a code repeats: propose, screen, claim, count the setbacks.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Proposed, reserved or blocked.
Item::State screen_words(const Config& config, std::string_view code);

// Leaves every item proposed, with a candidate that the space's words and leases allow.
void propose_candidates(Generator& generator, Propose propose, Items items);

// After a claim: gives the items that need another round.
Items count_setbacks(const Config& config, Items items);

// Leaves each item settled or clashed.
using Claim = void (*)(Generator&, Items);
void claim_if_free(Generator& generator, Items items);

// Makes codes that have no rows yet.
void reserve_codes(Generator& generator, Propose propose, int64_t count, Claim claim,
                   CodeVisitor visit);

}  // namespace shortcode
