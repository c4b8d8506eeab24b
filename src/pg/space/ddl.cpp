#include "pg/space/ddl.h"

#include "pg/store/table.h"
#include "pg/support/input.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

extern "C" {
#include <commands/defrem.h>
#include <nodes/makefuncs.h>
}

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

}  // namespace

Oid make_table(const Settings& settings) {
  char* name = TextDatumGetCString(settings["name"]);
  const Oid schema = RangeVarGetCreationNamespace(makeRangeVar(nullptr, name, -1));
  StringInfoData sql;
  initStringInfo(&sql);
  appendStringInfo(&sql, "CREATE TABLE %s (%s %s PRIMARY KEY",
                   quote_qualified_identifier(get_namespace_name(schema), name),
                   quote_identifier(settings.column("code_column")),
                   parse_alphabet(view_of(settings["alphabet"])).needs_case()
                       ? "pg_catalog.text COLLATE pg_catalog.\"C\""
                       : format_type_be_qualified(shortcode_type()));
  const auto add = [&](const char* column, const char* definition) {
    if (column != nullptr) appendStringInfo(&sql, ", %s %s", quote_identifier(column), definition);
  };
  const char* url = settings.column("url_column");
  add(url, "pg_catalog.text NOT NULL");
  add("created_at", "pg_catalog.timestamptz NOT NULL DEFAULT pg_catalog.now()");
  add(expiry_column_of(settings, InvalidOid).name, "pg_catalog.timestamptz");
  if (url != nullptr) add("reusable", "boolean NOT NULL DEFAULT false");
  appendStringInfoChar(&sql, ')');
  run_command(sql.data);
  return get_relname_relid(name, schema);
}

Oid make_sequence(CodeColumn column) {
  Relation table = table_open(column.table, NoLock);
  const Oid schema = RelationGetNamespace(table);
  const Oid owner = table->rd_rel->relowner;
  const char* column_name = get_attname(column.table, column.number, false);
  const char* name =
      ChooseRelationName(RelationGetRelationName(table), column_name, "seq", schema, false);
  table_close(table, NoLock);

  const char* sequence = quote_qualified_identifier(get_namespace_name(schema), name);
  run_command(psprintf("CREATE SEQUENCE %s", sequence));
  run_command(psprintf("ALTER SEQUENCE %s OWNER TO %s", sequence,
                       quote_identifier(GetUserNameFromId(owner, false))));
  run_command(psprintf("ALTER SEQUENCE %s OWNED BY %s.%s", sequence,
                       qualified_name_of(column.table), quote_identifier(column_name)));
  const Oid id = get_relname_relid(name, schema);
  revoke_use(id, sequence, owner);
  return id;
}

}  // namespace shortcode
