// Shared by the strategies whose codes may clash with each other: they grow as a length fills.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode::drawing {

// For strategies whose codes follow no formula. They are free to avoid codes that a spreadsheet
// would change.
void on_load_random(Config& config);

// Whether the item has met max_attempts clashes at the greatest length.
bool is_out_of_attempts(const Config& config, const Item& item);

// Whether the alphabet, format or lengths differ, so that codes drawn before the change may not fit
// after it.
bool is_reshaped(const Config& before, const Config& after);

// Counts the table's codes by length, so that the space goes on at the first length with room.
void recount(Generator& generator, CodeSource codes);
void on_create(Generator& generator);
void on_import(Generator& generator, CodeSource codes);
void on_alter(const Generator& before, Generator& after);

Progress progress(const Generator& generator);

}  // namespace shortcode::drawing
