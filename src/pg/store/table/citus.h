// What Citus's catalogs say. They are read as plain tables, so nothing here needs Citus to build
// or to load, and without it every answer is "no".
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// Citus keeps the rows of its tables in shards, and the table itself looks like a local one.
struct Distribution {
  bool is_managed = false;
  bool is_replicated = false;             // as a reference table is
  AttrNumber column = InvalidAttrNumber;  // none if one shard has every row
};

Distribution distribution_of(Oid table);

// The table of which this is a shard on this node. Any other relation stands for itself.
Oid table_of_shard(Oid relation);

// The catalog whose invalidation tells that this node has become a worker, if there is one.
Oid node_role_catalog();

// Settings and counters are the coordinator's, and a worker's own shortcode.links is a stray.
void require_not_a_worker();

// Has Citus create on its workers what the table has come to own.
void share_owned_objects(Oid table);

}  // namespace shortcode
