// Whether a space's table can safely do what its settings ask.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

void require_fit_for_writing(Space& space);

// For the calls that store or return a URL.
void require_url_column(const Space& space);

constexpr bool can_hold_expiry(Oid type) {
  return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
}

// The guard and next_code both choose a code before its row is inserted. Some spaces cannot do so.
enum class EarlyCodes : uint8_t { guard, next_code };
void require_possible(EarlyCodes way, const Space& space);

void require_reuse_is_possible(const Space& space);
bool is_ready_for_reuse(const Table& table);

// The statements that make it so.
const char* statements_for_reuse(const Table& table);

}  // namespace shortcode
