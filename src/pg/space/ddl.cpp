#include "pg/space/ddl.h"

#include "pg/store/table/table.h"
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
    run_command(psprintf("REVOKE USAGE, UPDATE ON SEQUENCE %s FROM %s", name,
                         item.ai_grantee == ACL_ID_PUBLIC
                             ? "PUBLIC"
                             : quote_identifier(GetUserNameFromId(item.ai_grantee, false))));
  }
}

const char* name_of_guard(const Settings& settings, Oid table) {
  Relation relation = table_open(table, NoLock);
  const Trigger* guard = find_guard(relation, view_of(settings["name"]));
  const char* name = guard == nullptr ? nullptr : pstrdup(guard->tgname);
  table_close(relation, NoLock);
  return name;
}

}  // namespace

Oid make_table(const Settings& settings) {
  char* name = TextDatumGetCString(settings["name"]);
  const Oid schema = RangeVarGetCreationNamespace(makeRangeVar(nullptr, name, -1));
  const char* table = quote_qualified_identifier(get_namespace_name(schema), name);
  const char* code = quote_identifier(settings.column("code_column"));
  const char* scope = settings.column("scope_column");
  const char* in_scope = scope == nullptr ? "" : psprintf("%s, ", quote_identifier(scope));
  const auto is_case_setting = [&](bool value) {
    return settings.is_set("ignore_case") && DatumGetBool(settings["ignore_case"]) == value;
  };
  const bool is_text = parse_alphabet(view_of(settings["alphabet"])).needs_case() ||
                       is_case_setting(false) || !settings.is_none("alias_pattern");

  StringInfoData sql;
  initStringInfo(&sql);
  appendStringInfo(&sql, "CREATE TABLE %s (%s %s", table, code,
                   is_text ? "pg_catalog.text COLLATE pg_catalog.\"C\""
                           : format_type_be_qualified(shortcode_type()));
  const auto add = [&](const char* column, const char* definition) {
    if (column != nullptr) appendStringInfo(&sql, ", %s %s", quote_identifier(column), definition);
  };
  const char* url = settings.column("url_column");
  add(url, "pg_catalog.text NOT NULL");
  add("created_at", "pg_catalog.timestamptz NOT NULL DEFAULT pg_catalog.now()");
  add(expiry_column_of(settings, InvalidOid).name, "pg_catalog.timestamptz");
  if (url != nullptr) add("reusable", "boolean NOT NULL DEFAULT false");
  add(scope, "pg_catalog.text NOT NULL");
  appendStringInfo(&sql, ", PRIMARY KEY (%s%s))", in_scope, code);
  run_command(sql.data);
  if (is_text && is_case_setting(true)) {
    run_command(
        psprintf("CREATE UNIQUE INDEX ON %s (%spg_catalog.lower(%s))", table, in_scope, code));
  }
  return get_relname_relid(name, schema);
}

Oid make_sequence(CodeColumn column) {
  const auto table = catalog_row<FormData_pg_class>(RELOID, column.table);
  const Oid schema = table.relnamespace;
  const char* column_name = get_attname(column.table, column.number, false);
  const char* name = ChooseRelationName(NameStr(table.relname), column_name, "seq", schema, false);
  const char* sequence = quote_qualified_identifier(get_namespace_name(schema), name);
  run_command(psprintf("CREATE SEQUENCE %s", sequence));
  run_command(psprintf("ALTER SEQUENCE %s OWNER TO %s", sequence,
                       quote_identifier(GetUserNameFromId(table.relowner, false))));
  run_command(psprintf("ALTER SEQUENCE %s OWNED BY %s.%s", sequence,
                       qualified_name_of(column.table), quote_identifier(column_name)));
  const Oid id = get_relname_relid(name, schema);
  revoke_use(id, sequence, table.relowner);
  // alter_distributed_table expects every node to have the sequences that the table owns.
  share_owned_objects(column.table);
  return id;
}

LOCKMODE lock_to_set_guard(const Settings& settings, Oid table, bool is_wanted) {
  if (is_wanted == (name_of_guard(settings, table) != nullptr)) return NoLock;
  return is_wanted ? ShareRowExclusiveLock : AccessExclusiveLock;
}

void set_guard(const Settings& settings, Oid table, bool is_wanted) {
  const char* name = name_of_guard(settings, table);
  if (is_wanted == (name != nullptr)) return;
  if (!is_wanted) {
    // DROP TRIGGER alone would lock the partitions first, while queries lock their parent first.
    LockRelationOid(table, AccessExclusiveLock);
    return run_command(
        psprintf("DROP TRIGGER %s ON %s", quote_identifier(name), qualified_name_of(table)));
  }

  // Triggers fire in order of name, and the guard must see what the user's own have made of the
  // row.
  const char* space = TextDatumGetCString(settings["name"]);
  name = makeObjectName("zz_shortcode", space, "guard");
  for (int n = 1; OidIsValid(get_trigger_oid(table, name, true)); ++n) {
    name = makeObjectName("zz_shortcode", space, psprintf("guard%d", n));
  }
  run_command(psprintf(
      "CREATE TRIGGER %s BEFORE INSERT OR UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION "
      "shortcode.%s(%s)",
      quote_identifier(name), qualified_name_of(table), kGuardFunction, quote_literal_cstr(space)));

  // Dropping the code column ends the space, and must not leave a trigger that refuses every row.
  const ObjectAddress trigger{TriggerRelationId, get_trigger_oid(table, name, false), 0};
  const ObjectAddress sequence{RelationRelationId, settings.sequence(), 0};
  recordDependencyOn(&trigger, &sequence, DEPENDENCY_AUTO);
}

}  // namespace shortcode
