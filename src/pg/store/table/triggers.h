// The triggers on a space's table, among them its guard, which has nothing to do for our own rows.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/store/table/table.h"
#include "pg/support/function_ref.h"

extern "C" {
#include <catalog/pg_trigger.h>
}

namespace shortcode {

constexpr const char* kGuardFunction = "_guard";

// `relation` is the table or one of its partitions. The result lasts only while it is open.
const Trigger* find_guard(Relation relation, std::string_view space);

// Whether there is such a trigger on INSERT, other than the space's guard.
bool has_insert_trigger(Relation relation, const Table& table, bool (*is_such)(const Trigger&));

// While `insert` runs, the guard lets its statement's rows pass, if they are still as these items
// have them. The items are in the order of Table::precedes.
void with_checked_rows(const Table& table, Items items, FunctionRef<void()> insert);
bool is_checked_row(std::string_view space, std::string_view code, std::string_view url);

}  // namespace shortcode
