// The table, sequence and triggers that a space has in a user's schema.
#pragma once

#include "pg/store/table/triggers.h"

namespace shortcode {

// An ordinary links table.
Oid make_table(const Settings& settings, const RangeVar* place);

// An ordinary sequence that the column owns, so that it follows renames, dumps and drops.
Oid make_sequence(const Settings& settings, CodeColumn column);

// Makes the column own the sequence, in its table's schema.
void attach_sequence(Oid sequence, CodeColumn column);

// Takes the built-in table, which the caller has locked, and its sequence out of the extension, and
// gives the table that name. No row is touched.
void release_built_in_table(const RangeVar* target, Oid sequence);

enum class Triggers : uint8_t { as_settings_ask, none };

// Makes the triggers that are missing, and drops those that are no longer wanted.
void set_triggers(const Settings& settings, Oid table, Triggers wanted);

// The lock on the table that set_triggers would take, or NoLock.
LOCKMODE lock_to_set_triggers(const Settings& settings, Oid table, Triggers wanted);

// The names of the spaces that have such a trigger on the table, or that guard the column, in the
// order in which their triggers fire.
List* list_spaces_with(const OwnTrigger& kind, Oid table);
List* list_guards_of(CodeColumn column);

// One of our triggers whose space is missing, or is on another table.
struct StrayTrigger {
  Oid table;
  const char* name;
  const char* space;
};
void for_each_stray_trigger(FunctionRef<void(const StrayTrigger&)> visit);
void drop_stray_triggers(Oid table);

// For the hint of an error.
const char* advice_on(const StrayTrigger& trigger);

}  // namespace shortcode
