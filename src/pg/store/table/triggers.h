// The triggers on a space's table, among them its guard, which has nothing to do for our own rows.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/store/table/table.h"
#include "pg/support/function_ref.h"

namespace shortcode {

constexpr const char* kGuardFunction = "_guard";

// For our trigger functions, which anyone could call or put on a trigger of another kind.
[[noreturn]] void report_misuse_of_trigger();
const TriggerData& event_of(FunctionCallInfo fcinfo);
const TriggerData& new_row_event_of(FunctionCallInfo fcinfo);

// The results of these two last only while the relation is open.
std::span<const Trigger> triggers_of(Relation relation);
const Trigger* find_guard(Relation relation, std::string_view space);

// While `insert` runs, the guard lets its statement's rows pass, if they are still as these items
// have them. The items are in the order of Table::precedes.
void with_checked_rows(const Table& table, Items items, FunctionRef<void()> insert);
bool is_checked_row(std::string_view space, std::string_view code, std::string_view url);

}  // namespace shortcode
