// Codes are unique across partitions only if each code has one partition, which keeps it unique.
// In all of this, a plain table is its own only partition.
#pragma once

#include "pg/store/table/key.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// At every level, sorted. It locks none of them.
std::span<const Oid> list_partitions(Oid table);

void require_unique_codes(const Table& table, bool has_reuse);

// At any level.
bool is_partitioned_by_code(const Table& table);

// Visits the table and its partitions at every level, each open and locked for the visit.
void for_each_part(const Table& table, FunctionRef<void(Relation)> visit);

// Visits, open and locked, each leaf partition that might hold the key.
void for_each_candidate_partition(const Table& table, const Key& key,
                                  FunctionRef<void(Relation)> visit);

}  // namespace shortcode
