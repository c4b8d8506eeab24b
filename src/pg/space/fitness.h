// Whether a space's table can safely do what its settings ask.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

void require_fit_for_writing(Space& space);

// For the calls that store or return a URL.
void require_url_column(const Space& space);

// The features that choose a code for a row which they do not insert themselves. Some spaces cannot
// support them.
enum class EarlyCodes : uint8_t { guard, next_code, backfill };
void require_possible(EarlyCodes way, const Space& space);
bool is_possible(EarlyCodes way, const Space& space);

// Whether the table could have the history "retire".
bool can_retire_codes(const Space& space);
void require_history_is_possible(const Space& space);

void require_reuse_is_possible(const Space& space);
bool is_ready_for_reuse(const Table& table);

// Returns the statements that would make the table ready for reuse.
const char* statements_for_reuse(const Table& table);

}  // namespace shortcode
