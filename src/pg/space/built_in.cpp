#include "pg/space/built_in.h"

#include "pg/space/claims.h"
#include "pg/store/table/citus.h"
#include "pg/store/table/triggers.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"

namespace shortcode {
namespace {

Oid require_place_for_table(const RangeVar* target) {
  const Oid schema = RangeVarGetCreationNamespace(target);
  if (isAnyTempNamespace(schema) || IsCatalogNamespace(schema) ||
      schema == get_rel_namespace(built_in_table())) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("target must be in a schema of your own, not in \"%s\"",
                   get_namespace_name(schema)));
  }
  if (object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_CREATE) != ACLCHECK_OK)
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));
  if (OidIsValid(get_relname_relid(target->relname, schema))) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
            errmsg("relation %s already exists",
                   quote_qualified_identifier(get_namespace_name(schema), target->relname)),
            errhint("Give a name that is free. shortcode.links itself becomes that table."));
  }
  return schema;
}

void rename_relation(Oid relation, const char* name) {
  if (!OidIsValid(relation) || strcmp(get_rel_name(relation), name) == 0) return;
  run_command(
      psprintf("ALTER TABLE %s RENAME TO %s", qualified_name_of(relation), quote_identifier(name)));
}

void move_table(Oid table, Oid sequence, Oid schema, const char* name) {
  const Oid home = get_rel_namespace(table);
  run_command("ALTER EXTENSION shortcode DROP TABLE shortcode.links");
  run_command(psprintf("ALTER EXTENSION shortcode DROP SEQUENCE %s", qualified_name_of(sequence)));
  const auto rename_part = [&](Oid part, const char* column, const char* label) {
    rename_relation(part, ChooseRelationName(name, column, label, schema, false));
  };
  rename_part(sequence, "code", "seq");
  rename_part(get_relname_relid("links_pkey", home), nullptr, "pkey");
  rename_part(get_relname_relid("links_reuse_idx", home), "reuse", "idx");

  // On its way, the table needs a name that is free in both schemas.
  rename_relation(table, ChooseRelationName("links", nullptr, "moving", schema, false));
  run_command(psprintf("ALTER TABLE %s SET SCHEMA %s", qualified_name_of(table),
                       quote_identifier(get_namespace_name(schema))));
  rename_relation(table, name);
  DeleteComments(table, RelationRelationId, 0);
  if (owner_of(table) != ROLE_PG_DATABASE_OWNER) return;
  const Oid owner = catalog_row<FormData_pg_database>(DATABASEOID, MyDatabaseId).datdba;
  run_command(psprintf("ALTER TABLE %s OWNER TO %s", qualified_name_of(table), quoted_role(owner)));
}

}  // namespace

void release_built_in_table(const RangeVar* target, Oid sequence) {
  const Oid table = built_in_table();
  if (distribution_of(table).is_managed) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("shortcode.links cannot be moved while Citus holds its rows"),
            errhint("Run: SELECT undistribute_table('shortcode.links');"));
  }
  const Oid schema = require_place_for_table(target);
  // The table's owner may neither alter the extension nor rename things in its schema. None of
  // these statements evaluates anything that a user wrote.
  as_table_owner(
      BOOTSTRAP_SUPERUSERID, PG_CATALOG_NAMESPACE,
      [&] { move_table(table, sequence, schema, target->relname); }, SECURITY_RESTRICTED_OPERATION);
}

void require_no_links_are_lost(const DropStmt& drop) {
  const Oid table = built_in_table();
  const auto is_ours = [](const String* name) {
    return std::string_view(name->sval) == "shortcode";
  };
  if (drop.behavior == DROP_CASCADE || !OidIsValid(table) || is_loading_a_dump(table) ||
      std::ranges::none_of(elements_of<String>(drop.objects), is_ours)) {
    return;
  }
  // The lock that the drop takes next, so that no link arrives after the check.
  if (object_ownercheck(RelationRelationId, table, GetUserId()))
    LockRelationOid(table, AccessExclusiveLock);
  if (is_built_in_table_empty()) return;
  ereport(
      ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
      errmsg("cannot drop extension shortcode while table shortcode.links has rows"),
      errhint("To keep them, run the file remove-extension.sql instead. To lose them, empty the "
              "table or add CASCADE."));
}

}  // namespace shortcode
