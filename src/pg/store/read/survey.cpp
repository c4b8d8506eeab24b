#include "pg/store/read/survey.h"

#include "pg/store/table/partitions.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {

void survey_codes(const Reader& reader, FunctionRef<void(std::string_view)> visit) {
  const Table& table = reader.table;
  const char* sql = psprintf("SELECT %s::pg_catalog.text FROM %s WHERE %s", table.code.quoted(),
                             table.read_name, write_held_condition(table));
  // Codes are unique across all rows, also those that a forced policy hides from the owner.
  as_role(GetUserId(), [&] {
    stream_query(sql, [&](auto row) {
      if (!row[0].isnull) visit(view_of(row[0].value));
    });
  });
  if (reader.history == nullptr) return;
  reader.history->for_each(FormerCodes::Which::all,
                           [&](const HistoryEntry& entry) { visit(entry.key.code); });
}

bool has_any_rows(Reader& reader) {
  bool found = false;
  // When Citus takes a table over, it leaves stale copies of the rows behind.
  if (!reader.table.citus.is_managed) {
    for_each_part(reader.table, [&](Relation part) {
      found =
          found || (part->rd_rel->relkind == RELKIND_RELATION && has_rows(RelationGetRelid(part)));
    });
  }
  if (!found && reader.table.is_remote) {
    reader.queries.look_up(psprintf("SELECT true FROM %s LIMIT 1", reader.table.read_name), {},
                           Visibility::latest, [&](auto) { found = true; });
  }
  return found;
}

}  // namespace shortcode
