#include "pg/space/claims.h"

#include "pg/store/table/citus.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

bool could_have_space(Oid table) {
  const char kind = get_rel_relkind(table);
  return (kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE) &&
         get_rel_persistence(table) != RELPERSISTENCE_TEMP &&
         get_rel_namespace(table) != get_rel_namespace(own_relation("_pool"));
}

// Applies the same two conditions as define_space does: the owner's rights, and an empty
// table.
bool may_replace_built_in(Oid table) {
  const bool has_rights = has_privs_of_role(owner_of(table), owner_of(guardian_of_built_in_name()));
  if (has_rights && is_built_in_table_empty()) return true;
  ereport(WARNING, errcode(ERRCODE_WARNING),
          errmsg("space \"links\" is on shortcode.links, although table %s claims it",
                 qualified_name_of(table)),
          has_rights
              ? errdetail("shortcode.links has rows.")
              : errdetail("The table's owner lacks the rights of the owner of shortcode.links."),
          errhint("Remove the comment on the sequence of the table's code column. To use that "
                  "table, then call shortcode.define_space."));
  return false;
}

}  // namespace

std::optional<NameClaim> find_claim(std::string_view name) {
  std::optional<NameClaim> found;
  for_each_mirror(name, [&](const Mirror& mirror) {
    const auto column = find_code_column(mirror.sequence);
    if (!column || !could_have_space(column->table)) return;
    if (name == kBuiltInSpace && !may_replace_built_in(column->table)) return;
    if (found) {
      ereport(
          ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("tables %s and %s both claim space \"%s\"",
                 qualified_name_of(found->code_column.table), qualified_name_of(column->table),
                 excerpt(name)),
          errhint("Remove the comment on the wrong one's sequence, %s or %s.",
                  qualified_name_of(found->mirror.sequence), qualified_name_of(mirror.sequence)));
    }
    found = {mirror, *column};
  });
  return found;
}

Oid guardian_of_built_in_name() {
  return OidIsValid(built_in_table()) ? built_in_table() : own_relation("_settings");
}

bool is_built_in_table_empty() {
  const Oid table = built_in_table();
  if (!OidIsValid(table)) return true;
  LockRelationOid(table, AccessShareLock);
  const bool is_empty = !has_rows(table) && !distribution_of(table).is_managed;
  UnlockRelationOid(table, AccessShareLock);
  return is_empty;
}

}  // namespace shortcode
