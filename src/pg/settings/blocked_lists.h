// The default blocked lists. Each release may add words, while a space keeps the list that it has.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

// After a change of strategy, swaps the old strategy's default list for the new one's. Any other
// list is the owner's choice, and stays.
void carry_default_blocked(const Settings& before, Settings& after);

// People commit and read schema dumps, so a mirror avoids spelling out a default list of blocked
// words. It names the current list by its release. It omits the list of 1.1.0, and for snowflake
// that of 1.0.0. It spells out any other list.
Datum list_that_mirrors_omit();
bool mirror_omits_list(const Settings& settings);
const char* release_of_list(const Settings& settings);  // nullptr if it is no default
std::optional<Datum> list_of_release(std::string_view release);

}  // namespace shortcode
