// Codes are unique across partitions only if each code can go to just one partition, which has a
// unique index. These functions treat a plain table as its own only partition.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

// Returns the partitions at every level, sorted. It locks none of them.
std::span<const Oid> list_partitions(Oid table);

void require_unique_codes(const Table& table, bool has_reuse);

// Whether the code is part of the partition key at any level.
bool is_partitioned_by_code(const Table& table);

// Visits the table and its partitions at every level, each open and locked for the visit.
void for_each_part(const Table& table, FunctionRef<void(Relation)> visit);

// Visits, open and locked, each leaf partition that might hold the key.
void for_each_candidate_partition(const Table& table, const Key& key,
                                  FunctionRef<void(Relation)> visit);

}  // namespace shortcode
