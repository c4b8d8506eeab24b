// Inserts with the executor's own steps but no plan, as COPY does. Unlike a statement, it can ask a
// unique index whether a code may be taken without waiting to be sure.
#pragma once

#include "pg/store/write/heap_plan.h"
#include "pg/store/write/writer.h"

namespace shortcode {

// Settles the items that went in. The caller has checked the plan's rights.
void insert_into_heap(const Table& table, const HeapInsertPlan& plan, Items items, Skip skip);

}  // namespace shortcode
