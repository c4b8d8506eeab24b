#include "pg/space/objects.h"

#include "pg/settings/config.h"
#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/stored.h"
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

// Visits each trigger that must be made or dropped. `name` is nullptr for one that must be made.
void for_each_change(const Settings& settings, Oid table, Triggers wanted,
                     FunctionRef<void(const OwnTrigger&, const char* name)> visit) {
  // A dump cannot carry the lack of a trigger on the built-in table, so there they stay and idle.
  const bool has_history =
      history_rule_of(settings) != HistoryRule::none || (table == built_in_table() && !has_citus());
  for (const auto& [kind, is_asked_for] :
       {std::pair(&kGuardTrigger, DatumGetBool(settings["guard"])),
        {&kHistoryTrigger, has_history},
        {&kTruncateTrigger, has_history}}) {
    Relation relation = table_open(table, NoLock);
    const Trigger* trigger = find_trigger(relation, *kind, view_of(settings["name"]));
    const char* name = trigger == nullptr ? nullptr : pstrdup(trigger->tgname);
    table_close(relation, NoLock);
    if ((is_asked_for && wanted != Triggers::none) != (name != nullptr)) visit(*kind, name);
  }
}

void make_trigger(const Settings& settings, Oid table, const OwnTrigger& kind) {
  const char* space = TextDatumGetCString(settings["name"]);
  const char* name = makeObjectName(kind.name_start, space, kind.name_end);
  for (int n = 1; OidIsValid(get_trigger_oid(table, name, true)); ++n)
    name = makeObjectName(kind.name_start, space, psprintf("%s%d", kind.name_end, n));
  run_command(psprintf("CREATE TRIGGER %s %s ON %s FOR EACH %s EXECUTE FUNCTION shortcode.%s(%s)",
                       quote_identifier(name), kind.events, qualified_name_of(table),
                       kind.is_for_rows ? "ROW" : "STATEMENT", kind.function,
                       quote_literal_cstr(space)));
}

void drop_trigger(Oid table, const char* name) {
  // DROP TRIGGER alone would lock the partitions first, while queries lock their parent first.
  LockRelationOid(table, AccessExclusiveLock);
  run_command(psprintf("DROP TRIGGER %s ON %s", quote_identifier(name), qualified_name_of(table)));
}

// Whether the table, or a table that it is a partition of, has or claims a space of that name.
bool has_claim_on(Oid table, std::string_view name) {
  bool has_claim = false;
  const auto is_here = [&](Oid other) {
    return other == table || other == table_of_shard(table) ||
           list_member_oid(get_partition_ancestors(table), other);
  };
  if (const auto stored = find_space_quietly(name)) return is_here(stored->code_column.table);
  for_each_mirror(name, [&](const Mirror& mirror) {
    const auto column = find_code_column(mirror.sequence);
    has_claim |= column && is_here(column->table);
  });
  return has_claim;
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

void set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  for_each_change(settings, table, wanted, [&](const OwnTrigger& kind, const char* name) {
    if (name == nullptr) return make_trigger(settings, table, kind);
    drop_trigger(table, name);
  });
}

void for_each_stray_trigger(FunctionRef<void(const StrayTrigger&)> visit) {
  const Parameter schema{OIDOID,
                         present(ObjectIdGetDatum(get_rel_namespace(own_relation("_pool"))))};
  // A space's name is the first argument, which ends at a zero byte.
  run_query(
      "SELECT tgrelid, tgname::text, substr(tgargs, 1, length(tgargs) - 1) FROM pg_trigger "
      "WHERE tgnargs = 1 AND tgparentid = 0 AND tgfoid IN (SELECT oid FROM pg_proc "
      "WHERE pronamespace = $1 AND proname IN ('_guard', '_keep_history')) ORDER BY 1, 2 DESC",
      {&schema, 1}, [&](auto row) {
        const StrayTrigger trigger{DatumGetObjectId(row[0].value),
                                   TextDatumGetCString(row[1].value),
                                   TextDatumGetCString(row[2].value)};
        if (trigger.table != built_in_table() && !has_claim_on(trigger.table, trigger.space))
          visit(trigger);
      });
}

List* list_spaces_with(const OwnTrigger& kind, Oid table) {
  List* names = NIL;
  Relation relation = table_open(table, NoLock);
  for (const Trigger& trigger : triggers_of(relation)) {
    if (kind.matches(trigger)) names = lappend(names, pstrdup(trigger.tgargs[0]));
  }
  table_close(relation, NoLock);
  return names;
}

List* list_guards_of(CodeColumn column) {
  List* on_column = NIL;
  const char* column_name = get_attname(column.table, column.number, false);
  for (char* name : elements_of<char>(list_spaces_with(kGuardTrigger, column.table))) {
    // The guard may be that of a table which this one is a partition of.
    const auto other = find_space_quietly(name);
    if (other && has_claim_on(column.table, name) &&
        get_attnum(other->code_column.table, column_name) == other->code_column.number)
      on_column = lappend(on_column, name);
  }
  return on_column;
}

void drop_stray_triggers(Oid table) {
  for_each_stray_trigger([&](const StrayTrigger& trigger) {
    if (trigger.table == table) drop_trigger(table, trigger.name);
  });
}

const char* advice_on(const StrayTrigger& trigger) {
  if (trigger.table == built_in_table())
    return "Write to the space's table instead. The view shortcode.spaces names it.";
  // Anybody can make such a trigger, so a DBA must not be told to hand them a name that is in use.
  const auto existing = find_space_quietly(trigger.space);
  if (existing &&
      (existing->source != StoredSpace::Source::built_in ||
       !has_privs_of_role(owner_of(trigger.table), owner_of(existing->code_column.table))))
    return "Drop the trigger.";
  if (!existing && find_settings(trigger.space)) {
    return "The space has lost its sequence. Call shortcode.define_space with its target and all "
           "its settings. Until then, the database's owner can read those and the key in "
           "shortcode._settings.";
  }
  const char* settings = psprintf("{\"target\": %s, \"guard\": true}",
                                  json_string_of(qualified_name_of(trigger.table)));
  return psprintf(
      "If the table needs no space, drop the trigger. Otherwise call shortcode.define_space with "
      "the settings that the space had, which a schema diff does not carry. If those were the "
      "defaults, run: SELECT shortcode.define_space(%s, %s);",
      quote_literal_cstr(trigger.space), quote_literal_cstr(settings));
}

LOCKMODE lock_to_set_triggers(const Settings& settings, Oid table, Triggers wanted) {
  LOCKMODE mode = NoLock;
  for_each_change(settings, table, wanted, [&](const OwnTrigger&, const char* name) {
    mode = std::max(mode, name == nullptr ? ShareRowExclusiveLock : AccessExclusiveLock);
  });
  return mode;
}

}  // namespace shortcode
