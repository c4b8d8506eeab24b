// What the guard does for rows that the application writes itself.
#pragma once

#include "pg/store/table/triggers.h"

namespace shortcode {

// Gives the row to store: with a code if it had none, and with its URL trimmed.
HeapTuple guard_row(const TriggerData& event);

}  // namespace shortcode
