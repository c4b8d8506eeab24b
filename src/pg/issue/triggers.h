// What the guard and the history's triggers do for rows that the application writes itself.
#pragma once

#include "pg/space/cache.h"
#include "pg/store/table/triggers.h"

namespace shortcode {

// Gives the row to store: with a code if it had none, and with its URL trimmed.
HeapTuple guard_row(const TriggerData& event);

void keep_history(const TriggerData& event);

// Whether an INSERT may have this former code. Tools move a row by deleting and inserting it.
bool may_come_back(Space& space, const Key& key);

// The message for an alias that is in the history.
const char* describe_former_code(std::string_view code);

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
