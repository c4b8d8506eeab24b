// The guard and next_code both choose a code before its row is inserted. Some spaces cannot do so.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

enum class EarlyCodes : uint8_t { guard, next_code };

// Raises 0A000 with the first obstacle.
void require_possible(EarlyCodes way, const Space& space);

}  // namespace shortcode
