// What the history's triggers do, after any writer has changed the space's table.
//
// A new code is checked once its row is in the unique index. Whoever gave up that code before has
// committed by then, or the index would still be waiting for them. So their entry in the history is
// there to be seen, at any isolation level.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

void keep_history(const TriggerData& event);

// Whether an INSERT may have this former code. Tools move a row by deleting and inserting it.
bool may_come_back(Space& space, const Key& key);

// The message for an alias that is in the history.
const char* describe_former_code(std::string_view code);

}  // namespace shortcode
