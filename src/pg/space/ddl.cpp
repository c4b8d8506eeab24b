#include "pg/space/ddl.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/own_triggers.h"
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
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
  const bool is_stray = has_triggers_of(column.table, settings) &&
                        get_rel_relkind(id) == RELKIND_SEQUENCE &&
                        owner_of(id) == owner_of(column.table) &&
                        find_code_column(id).value_or(column) == column && !is_in_use(id);
  return is_stray ? id : InvalidOid;
}

// For CREATE TABLE: the column's type, and its collation if it has one.
const char* definition_like(const Column& column) {
  int32 modifier = column.field.modifier;
  const Oid base = getBaseTypeAndTypmod(column.field.type, &modifier);
  const char* type =
      format_type_extended(base, modifier, FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
  if (!OidIsValid(column.collation)) return type;
  const ObjectAddress collation{CollationRelationId, column.collation, 0};
  return psprintf("%s COLLATE %s", type, getObjectIdentity(&collation, false));
}

// The statements that drop the unique indexes on the history's codes which lack the scope.
List* statements_to_drop_unscoped_keys(const Table& table, const Table& history) {
  List* statements = NIL;
  const AttrNumber code = get_attnum(history.id, "code");
  const AttrNumber scope = table.scope.number_in(history.id);
  Relation relation = table_open(history.id, AccessShareLock);
  for_each_index(relation, [&](Relation index) {
    const auto columns = key_columns_of(index);
    const bool has_code = std::ranges::count(columns, code) > 0 ||
                          mentions_column(RelationGetIndexExpressions(index), code);
    if (!index->rd_index->indisunique || !has_code || std::ranges::count(columns, scope) > 0)
      return;
    const Oid id = RelationGetRelid(index);
    const Oid constraint = get_index_constraint(id);
    statements =
        lappend(statements, OidIsValid(constraint)
                                ? psprintf("ALTER TABLE %s DROP CONSTRAINT %s", history.name,
                                           quote_identifier(get_constraint_name(constraint)))
                                : psprintf("DROP INDEX %s", qualified_name_of(id)));
  });
  table_close(relation, AccessShareLock);
  return statements;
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
  add(settings.is_set("expires_column") ? settings.column("expires_column") : "expires_at",
      "pg_catalog.timestamptz");
  if (url != nullptr) add("reusable", "boolean NOT NULL DEFAULT false");
  add(scope, "pg_catalog.text NOT NULL");
  add(settings.column("starts_column"), "pg_catalog.timestamptz");
  appendStringInfo(&sql, ", PRIMARY KEY (%s%s))", in_scope, code);
  run_command(sql.data);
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

void make_history_table(const Table& table, const History& history) {
  const char* code = definition_like(table.code);
  const char* scope =
      !table.scope ? ""
                   : psprintf("%s %s%s, ", table.scope.quoted(), definition_like(table.scope),
                              table.scope_may_be_null ? "" : " NOT NULL");
  const char* name = history.table.name;
  // A nullable scope cannot be in a primary key.
  const char* ending =
      table.scope_may_be_null ? ")" : psprintf(", PRIMARY KEY %s)", write_index_key(table, "code"));
  run_command(
      psprintf("CREATE TABLE %s (%scode %s NOT NULL, moved_to %s, retired_at "
               "pg_catalog.timestamptz NOT NULL DEFAULT pg_catalog.now()%s",
               name, scope, code, code, ending));
  // Default privileges could otherwise show the history to roles that the table's policies
  // restrict.
  if (table.has_row_security)
    run_command(psprintf("ALTER TABLE %s ENABLE ROW LEVEL SECURITY", name));
  run_command(psprintf("ALTER TABLE %s OWNER TO %s", name, quoted_role(owner_of(table.id))));
}

void add_scope_to_history_table(const Table& table, const History& history) {
  const Table& own = history.table;
  if (!find_column(own.id, table.scope.name)) {
    run_command(psprintf("ALTER TABLE %s ADD %s %s", own.name, table.scope.quoted(),
                         definition_like(table.scope)));
  }
  List* statements = NIL;
  with_no_more_rights_than_owner(
      own.id, [&] { statements = statements_to_drop_unscoped_keys(table, own); });
  std::ranges::for_each(elements_of<char>(statements), run_command);
  give_replica_identity(history);
}

bool lacks_replica_identity(const History& history) {
  Relation relation = table_open(history.table.id, AccessShareLock);
  const bool lacks_it = relation->rd_rel->relreplident != REPLICA_IDENTITY_FULL &&
                        !OidIsValid(RelationGetReplicaIndex(relation));
  table_close(relation, AccessShareLock);
  return lacks_it;
}

void give_replica_identity(const History& history) {
  if (lacks_replica_identity(history))
    run_command(psprintf("ALTER TABLE %s REPLICA IDENTITY FULL", history.table.name));
}

void make_history_indexes(const History& history) {
  const Table& own = history.table;
  if (!own.code_key.is_indexed()) run_command(statement_for_history_index(history));
  if (history.has_index_on_moved_to) return;
  run_command(psprintf("CREATE INDEX ON %s (moved_to%s) WHERE moved_to IS NOT NULL", own.name,
                       own.scope ? psprintf(", %s", own.scope.quoted()) : ""));
}

}  // namespace shortcode
