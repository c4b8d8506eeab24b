#include "pg/space/obstacles.h"

#include "pg/store/table/partitions.h"

namespace shortcode {

void require_possible(EarlyCodes way, const Space& space) {
  const Table& table = space.table();
  const bool is_guard = way == EarlyCodes::guard;
  const auto refuse_if = [&](bool is_in_the_way, const char* obstacle,
                             const char* hint = "Use insert_link or shortcode.insert_row.") {
    if (!is_in_the_way) return;
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("%s is not supported for space \"%s\"", is_guard ? "guard" : "next_code",
                   space.config.name),
            errdetail("%s", obstacle), errhint("%s", hint));
  };
  if (!space.strategy().has_early_codes)
    refuse_if(true, psprintf("Strategy \"%s\" makes codes from URLs.", space.strategy().name));
  refuse_if(table.citus.is_managed, "Citus stores its rows on shards, which have no space.",
            "Use insert_link or shortcode.insert_row, with guard off.");
  if (is_guard) {
    refuse_if(table.is_built_in, "pg_dump would leave out a trigger on shortcode.links.");
    refuse_if(is_partitioned_by_code(table), "A row's partition is chosen before it has its code.");
    refuse_if(is_generated(table.id, table.url),
              "Its URL column is generated after triggers have run.");
  } else {
    refuse_if(table.has_foreign_parts, "Uncommitted codes in its foreign tables cannot be seen.");
    refuse_if(static_cast<bool>(table.scope),
              "It has a scope_column, and a column default cannot see the row's scope.",
              "Turn on the setting guard, which fills in the code.");
  }
}

}  // namespace shortcode
