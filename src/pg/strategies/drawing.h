// Shared by the strategies whose codes may clash with each other: they grow as a length fills.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode::drawing {

// Sets the length of each request's next candidate, or reports that the space is full.
void choose_lengths(const Space& space, Requests requests);

// Counts the table's codes by length, so that the space goes on at the first length with room.
void recount(Space& space);

Progress progress(const Space& space);

}  // namespace shortcode::drawing
