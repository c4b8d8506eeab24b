#include "pg/store/table/citus.h"

#include "pg/support/query.h"

namespace shortcode {
namespace {

Oid find_catalog(const char* name) {
  return get_relname_relid(name, PG_CATALOG_NAMESPACE);
}

// An equality search on a unique index of a catalog.
struct CatalogKey {
  const char* index;
  const char* column;
  RegProcedure equals;
  Datum value;
};

// Reads one column of the row with that key or, with no key, of the catalog's only row. Returns
// nothing if the catalog or the row is missing.
std::optional<NullableDatum> read_catalog(const char* name, const char* column,
                                          std::optional<CatalogKey> key = std::nullopt) {
  const Oid id = find_catalog(name);
  if (!OidIsValid(id)) return std::nullopt;
  Relation catalog = table_open(id, AccessShareLock);
  ScanKeyData scan_key;
  if (key) {
    ScanKeyInit(&scan_key, get_attnum(id, key->column), BTEqualStrategyNumber, key->equals,
                key->value);
  }
  const Oid index = key ? find_catalog(key->index) : InvalidOid;
  SysScanDesc scan =
      systable_beginscan(catalog, index, OidIsValid(index), nullptr, key ? 1 : 0, &scan_key);
  std::optional<NullableDatum> found;
  if (HeapTuple row = systable_getnext(scan)) {
    found = kNull;
    found->value =
        heap_getattr(heap_copytuple(row), get_attnum(id, column), catalog->rd_att, &found->isnull);
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  return found;
}

constexpr const char* kNodeRole = "pg_dist_local_group";

}  // namespace

Distribution distribution_of(Oid table) {
  constexpr char kOneCopy = 's';
  const CatalogKey row{"pg_dist_partition_logical_relid_index", "logicalrelid", F_OIDEQ,
                       ObjectIdGetDatum(table)};
  const auto model = read_catalog("pg_dist_partition", "repmodel", row);
  if (!model) return {};
  Distribution distribution{true, DatumGetChar(model->value) != kOneCopy};
  if (const auto key = read_catalog("pg_dist_partition", "partkey", row); key && !key->isnull)
    distribution.column = castNode(Var, stringToNode(TextDatumGetCString(key->value)))->varattno;
  return distribution;
}

Oid table_of_shard(Oid relation) {
  // A shard's name ends in its id.
  const char* name = get_rel_name(relation);
  const char* suffix = name == nullptr ? nullptr : strrchr(name, '_');
  if (suffix == nullptr) return relation;
  const auto table = read_catalog("pg_dist_shard", "logicalrelid",
                                  CatalogKey{"pg_dist_shard_shardid_index", "shardid", F_INT8EQ,
                                             Int64GetDatum(strtoll(suffix + 1, nullptr, 10))});
  return table ? DatumGetObjectId(table->value) : relation;
}

Oid node_role_catalog() {
  return find_catalog(kNodeRole);
}

void require_not_a_worker() {
  const auto group = read_catalog(kNodeRole, "groupid");
  if (!group || DatumGetInt32(group->value) <= 0) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("spaces cannot be used on a Citus worker"),
          errdetail("Their settings and counters are on the coordinator."),
          errhint("Call this on the coordinator, in a query that Citus does not send to shards."));
}

// Citus shares a table's objects after any ALTER TABLE. This one changes nothing, and blocks no
// reader or writer.
void share_owned_objects(Oid table) {
  if (!distribution_of(table).is_managed) return;
  run_command(psprintf("ALTER TABLE %s RESET (no_such_option)", qualified_name_of(table)));
}

}  // namespace shortcode
