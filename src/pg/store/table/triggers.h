// The triggers on a space's table. They include the guard, which lets our own rows pass unchecked,
// and the triggers that keep the history.
#pragma once

#include "pg/store/table/table.h"

namespace shortcode {

// A trigger that a space puts on its table. Its one argument is the space's name.
struct OwnTrigger {
  const char* function;
  const char* name_start;  // triggers fire in order of name
  const char* name_end;
  const char* events;
  bool is_for_rows;

  [[nodiscard]] bool matches(const Trigger& trigger) const;
};

// The guard fires last, to see what the user's triggers have made of the row. The history's trigger
// fires first, so that the history is up to date if a user's trigger writes again.
inline constexpr OwnTrigger kGuardTrigger{"_guard", "zz_shortcode", "guard",
                                          "BEFORE INSERT OR UPDATE", true};
inline constexpr OwnTrigger kHistoryTrigger{"_keep_history", "aa_shortcode", "history",
                                            "AFTER INSERT OR UPDATE OR DELETE", true};
inline constexpr OwnTrigger kTruncateTrigger{"_keep_history", "aa_shortcode", "truncate",
                                             "AFTER TRUNCATE", false};
inline constexpr std::array kOwnTriggers = {&kGuardTrigger, &kHistoryTrigger, &kTruncateTrigger};

// Our trigger functions check their event with these, because anyone can call them or attach them
// to another kind of trigger.
[[noreturn]] void report_misuse_of_trigger();
const TriggerData& event_of(FunctionCallInfo fcinfo);
const TriggerData& new_row_event_of(FunctionCallInfo fcinfo);

// The result lasts only while the relation is open.
const Trigger* find_trigger(Relation relation, const OwnTrigger& kind, std::string_view space);

// Whether this session is loading a dump, as the table's owner.
bool is_loading_a_dump(Oid table);

// While `insert` runs, the guard skips its checks for rows of that statement whose code and URL
// still match one of the items. The items must be in the order of Table::precedes.
void with_checked_rows(const Table& table, Items items, FunctionRef<void()> insert);
bool is_checked_row(std::string_view space, std::string_view code, std::string_view url);

}  // namespace shortcode
