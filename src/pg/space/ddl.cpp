#include "pg/space/ddl.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/own_triggers.h"
#include "pg/space/stored.h"
#include "pg/store/table/citus.h"
#include "pg/store/table/triggers.h"
#include "pg/support/input.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// Default privileges must not let others move the counter. SELECT stays, for backups.
void revoke_use(Oid sequence, const char* name, Oid owner) {
  HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(sequence));
  if (row == nullptr) elog(ERROR, "cache lookup failed for sequence %u", sequence);
  bool is_default = false;
  const Datum stored = SysCacheGetAttr(RELOID, row, Anum_pg_class_relacl, &is_default);
  const Acl* acl = is_default ? nullptr : DatumGetAclPCopy(stored);
  ReleaseSysCache(row);
  if (acl == nullptr) return;
  for (const AclItem& item : std::span(ACL_DAT(acl), ACL_NUM(acl))) {
    if (item.ai_grantee == owner) continue;
    run_command(
        psprintf("REVOKE USAGE, UPDATE ON SEQUENCE %s FROM %s", name,
                 item.ai_grantee == ACL_ID_PUBLIC ? "PUBLIC" : quoted_role(item.ai_grantee)));
  }
}

bool is_in_use(Oid sequence) {
  bool is_used = mirror_on(sequence).has_value();
  for_each_settings([&](const Settings& settings) { is_used |= settings.sequence() == sequence; });
  const Parameter id{OIDOID, present(ObjectIdGetDatum(sequence))};
  return is_used ||
         run_query(
             "SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = "
             "$1 AND classid <> 'pg_trigger'::regclass",
             {&id, 1}, [](auto) {}) > 0;
}

// A schema diff, or a dump with no comments, brings the space's triggers and its sequence, but not
// the space. Without the triggers, a sequence of that name may well be the user's own.
Oid find_stray_sequence(const Settings& settings, CodeColumn column, const char* usual_name) {
  const Oid id = get_relname_relid(usual_name, get_rel_namespace(column.table));
  const bool is_stray = lock_to_set_triggers(settings, column.table, Triggers::none) != NoLock &&
                        get_rel_relkind(id) == RELKIND_SEQUENCE &&
                        owner_of(id) == owner_of(column.table) &&
                        find_code_column(id).value_or(column) == column && !is_in_use(id);
  return is_stray ? id : InvalidOid;
}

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

Oid make_table(const Settings& settings, const RangeVar* place) {
  const char* name = place->relname;
  const Oid schema = RangeVarGetCreationNamespace(place);
  const char* table = quote_qualified_identifier(get_namespace_name(schema), name);
  const char* code = quote_identifier(settings.column("code_column"));
  const char* scope = settings.column("scope_column");
  const char* in_scope = scope == nullptr ? "" : psprintf("%s, ", quote_identifier(scope));
  const auto is_case_setting = [&](bool value) {
    return settings.is_set("ignore_case") && DatumGetBool(settings["ignore_case"]) == value;
  };
  const bool is_text = parse_alphabet(view_of(settings["alphabet"])).needs_case() ||
                       is_case_setting(false) || !settings.is_none("alias_pattern");

  StringInfo sql = makeStringInfo();
  appendStringInfo(sql, "CREATE TABLE %s (%s %s", table, code,
                   is_text ? "pg_catalog.text COLLATE pg_catalog.\"C\""
                           : format_type_be_qualified(shortcode_type()));
  const auto add = [&](const char* column, const char* definition) {
    if (column != nullptr) appendStringInfo(sql, ", %s %s", quote_identifier(column), definition);
  };
  const char* url = settings.column("url_column");
  add(url, "pg_catalog.text NOT NULL");
  add("created_at", "pg_catalog.timestamptz NOT NULL DEFAULT pg_catalog.now()");
  add(settings.is_set("expires_column") ? settings.column("expires_column") : "expires_at",
      "pg_catalog.timestamptz");
  if (url != nullptr) add("reusable", "boolean NOT NULL DEFAULT false");
  add(scope, "pg_catalog.text NOT NULL");
  add(settings.column("starts_column"), "pg_catalog.timestamptz");
  appendStringInfo(sql, ", PRIMARY KEY (%s%s))", in_scope, code);
  run_command(sql->data);
  if (is_text && is_case_setting(true)) {
    run_command(
        psprintf("CREATE UNIQUE INDEX ON %s (%spg_catalog.lower(%s))", table, in_scope, code));
  }
  return get_relname_relid(name, schema);
}

Oid make_sequence(const Settings& settings, CodeColumn column) {
  const Oid schema = get_rel_namespace(column.table);
  const char* table = get_rel_name(column.table);
  const char* code = get_attname(column.table, column.number, false);
  Oid id = find_stray_sequence(settings, column, makeObjectName(table, code, "seq"));
  if (!OidIsValid(id)) {
    const char* name = ChooseRelationName(table, code, "seq", schema, false);
    run_command(psprintf("CREATE SEQUENCE %s",
                         quote_qualified_identifier(get_namespace_name(schema), name)));
    id = get_relname_relid(name, schema);
  }
  attach_sequence(id, column);
  return id;
}

void attach_sequence(Oid sequence, CodeColumn column) {
  const auto table = catalog_row<FormData_pg_class>(RELOID, column.table);
  const auto alter = [&](const char* change) {
    run_command(psprintf("ALTER SEQUENCE %s %s", qualified_name_of(sequence), change));
  };
  if (find_code_column(sequence)) alter("OWNED BY NONE");
  if (get_rel_namespace(sequence) != table.relnamespace)
    alter(psprintf("SET SCHEMA %s", quote_identifier(get_namespace_name(table.relnamespace))));
  alter(psprintf("OWNER TO %s", quoted_role(table.relowner)));
  alter(psprintf("OWNED BY %s.%s", qualified_name_of(column.table),
                 quote_identifier(get_attname(column.table, column.number, false))));
  revoke_use(sequence, qualified_name_of(sequence), table.relowner);
  // alter_distributed_table expects every node to have the sequences that the table owns.
  share_owned_objects(column.table);
}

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

}  // namespace shortcode
