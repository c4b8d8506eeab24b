// What the guard and the history's trigger both need to know of an event.
#pragma once

#include "pg/space/cache.h"

namespace shortcode {

// The space that the trigger names. Refuses one that is on another table.
Space& open_space_of_trigger(const TriggerData& event, Access access);

bool is_on_table_of_its_space(const TriggerData& event);

// Whether the table's owner is loading the event's row from a dump.
bool is_row_of_a_dump(const TriggerData& event);

// Whether a restore loads the row before its space is ready. The row must then load unchecked.
bool is_being_restored(const TriggerData& event);

// The event may be on a partition, whose columns can have other numbers.
AttrNumber number_in_event(const TriggerData& event, const Column& column);
NullableDatum value_in_event(const TriggerData& event, HeapTuple row, const Column& column);

}  // namespace shortcode
