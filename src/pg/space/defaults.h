// What a space decides for itself, from its table and the session.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// For a new space, whose settings already include `changes`.
void decide_urls_and_length(Settings& settings, CodeColumn column, const Changes& changes);

// For a space that exists. JSON null restores the length that it would have chosen, and a length
// that it did choose gives way to one that is given.
void revise_length(Settings& settings, const Settings& before, CodeColumn column,
                   const Changes& changes);

// Decides whether the space finds its columns by their names, and in which zone it reads their
// times.
void decide_liveness(Settings& settings, const Changes& changes, bool is_new);

// Returns the expiry or start column if it has no zone, and the space has only guessed one that is
// not UTC.
Column find_time_in_doubt(const Space& space);

// Refuses settings that bring in such a column. `before` is nullptr for a new space.
void require_known_zone(const Space& space, const Settings* before);

// The space's table must have been inspected.
bool gets_guard_by_default(const Space& space);
bool gets_history_by_default(const Space& space);

// Gives guard and history their defaults, if the space is new and the changes give no value, or if
// they give null.
void decide_protection(Settings& settings, CodeColumn column, const Changes& changes, bool is_new);

void announce_decisions(const Space& space);

}  // namespace shortcode
