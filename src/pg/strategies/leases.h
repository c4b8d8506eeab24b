// Leased codes stay in the space's pool, and stay promised even if the space changes its strategy.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

bool is_on_lease(const Generator& generator, std::string_view code);

// An alias has taken the code, so the pool need no longer hold it.
void on_alias(const Generator& generator, std::string_view code);

// The pool compares bytes, so it must hold leased codes as a new alphabet would write them.
void respell_leases(const Generator& generator);

void forget_pool(std::string_view space);

}  // namespace shortcode
