#include "pg/store/table/estimates.h"

#include "pg/support/index_scan.h"
#include "pg/support/memory.h"
#include "pg/support/query.h"

namespace shortcode {

// A relation that has never been vacuumed or analysed has no count in the catalog.
double estimate_rows(Oid relation) {
  const auto about = catalog_row<FormData_pg_class>(RELOID, relation);
  if (about.relkind == RELKIND_PARTITIONED_TABLE) return 0;
  if (about.reltuples >= 0) return about.reltuples;
  return static_cast<double>(
      DatumGetInt64(OidFunctionCall1(F_PG_STAT_GET_LIVE_TUPLES, ObjectIdGetDatum(relation))));
}

double estimate_codes(const Table& table) {
  // A row outside a partial index holds no code.
  double rows = estimate_rows(table.code_key.condition != NIL ? table.code_key.index : table.id);
  for (const Oid partition : table.partitions) {
    CHECK_FOR_INTERRUPTS();
    LockRelationOid(partition, AccessShareLock);
    if (get_rel_relkind(partition) != '\0') rows += estimate_rows(partition);
  }
  return rows;
}

double estimate_largest_share(const Table& table, const Column& column) {
  HeapTuple row = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(table.id),
                                  Int16GetDatum(column.number), BoolGetDatum(table.is_partitioned));
  if (row == nullptr) return 0;
  double share = reinterpret_cast<const FormData_pg_statistic*>(GETSTRUCT(row))->stanullfrac;
  AttStatsSlot common;
  if (get_attstatsslot(&common, row, STATISTIC_KIND_MCV, InvalidOid, ATTSTATSSLOT_NUMBERS)) {
    if (common.nnumbers > 0) share = std::max<double>(share, common.numbers[0]);
    free_attstatsslot(&common);
  }
  ReleaseSysCache(row);
  return share;
}

}  // namespace shortcode
