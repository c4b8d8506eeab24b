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

// Returns the table of which the relation is a shard on this node, or else the relation itself.
Oid table_of_shard(Oid relation);

// Returns the catalog that is invalidated when this node becomes a worker, or InvalidOid without
// Citus.
Oid node_role_catalog();

inline bool has_citus() {
  return OidIsValid(node_role_catalog());
}

// Settings and counters live on the coordinator, and a worker's own shortcode.links is not the real
// one.
void require_not_a_worker();

// Makes Citus create on its workers the objects that the table owns, such as a new sequence.
void share_owned_objects(Oid table);

}  // namespace shortcode
