#include "pg/store/table/table.h"

#include "pg/store/table/indexes.h"
#include "pg/store/table/liveness.h"
#include "pg/store/table/partitions.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

const char* advice_on_code_type(const Table& table) {
  const auto type = catalog_row<FormData_pg_type>(TYPEOID, table.code.type);
  if (std::string_view(NameStr(type.typname)) != "citext") return "Use shortcode, text or varchar.";
  const char* code = table.code.quoted();
  const char* alter = psprintf("ALTER TABLE %s ALTER %s TYPE", table.name, code);
  return psprintf(
      "The type shortcode also ignores case. To use it, run: %s %s USING %s::text; If codes have "
      "other characters than A-Z a-z 0-9 _ -, give shortcode.define_space \"ignore_case\": true, "
      "and first run: %s text; CREATE UNIQUE INDEX ON %s (lower(%s COLLATE \"C\"));",
      alter, qualified_type_name(shortcode_type()), code, alter, table.name, code);
}

void inspect_code(Table& table) {
  const bool is_shortcode = table.code.type == shortcode_type();
  if (!is_shortcode && table.code.type != TEXTOID && table.code.type != VARCHAROID) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of table %s has type %s, which cannot hold codes",
                   table.code.name, table.name, format_type_be(table.code.type)),
            errhint("%s", advice_on_code_type(table)));
  }
  if (!is_shortcode) table.code.type = TEXTOID;
  table.heeds_case = !is_shortcode && get_collation_isdeterministic(table.code.collation);
}

void inspect_scope(Relation relation, Table& table, const char* name) {
  table.scope = find_column(table.id, name);
  if (!table.scope) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("scope column \"%s\" of table %s does not exist", name, table.name),
            errhint("Name it with the setting scope_column of shortcode.define_space."));
  }
  if (table.scope.number == table.code.number || table.scope.number == table.url.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("scope_column must differ from code_column and url_column"));
  }
  if (!OidIsValid(lookup_type_cache(table.scope.type, TYPECACHE_LT_OPR)->lt_opr)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("scope column \"%s\" of table %s has type %s, which a B-tree cannot index", name,
                   table.name, format_type_be(table.scope.type)));
  }
  if (is_generated(table.id, table.scope)) {
    ereport(ERROR, errcode(ERRCODE_GENERATED_ALWAYS),
            errmsg("scope column \"%s\" of table %s is a generated column", name, table.name),
            errdetail("A row's scope must be known before its code is chosen."));
  }
  table.scope_may_be_null = !is_not_null(relation, table.scope);
  table.scope_default = kind_of_default(relation, table.scope);
  if (table.scope_default == Default::constant)
    table.constant_scope = evaluate_default(table.id, table.scope);
}

// A table with foreign partitions can have no unique index, so the key is read from a local
// partition.
UniqueKey find_key(Relation relation, const Table& table,
                   UniqueKey (*find_in)(Relation, const Table&)) {
  const UniqueKey own = find_in(relation, table);
  const auto leaf = std::ranges::find(table.partitions, RELKIND_RELATION, get_rel_relkind);
  if (own.is_indexed() || leaf == table.partitions.end()) return own;
  Relation part = try_table_open(*leaf, AccessShareLock);
  if (part == nullptr) return own;
  const UniqueKey local = find_in(part, table);
  table_close(part, AccessShareLock);
  return {InvalidOid, local.parts};
}

// If ignore_case is unset, an index on the code itself is preferred to one on lower(code).
void choose_code_key(Table& table, NullableDatum ignore_case, FunctionRef<UniqueKey()> find) {
  const bool is_text = table.has_text_codes();
  table.is_lowered = is_text && !ignore_case.isnull && DatumGetBool(ignore_case.value);
  table.code_key = find();
  if (is_text && ignore_case.isnull && table.code_key.parts.empty()) {
    table.is_lowered = true;
    table.code_key = find();
    table.is_lowered = !table.code_key.parts.empty();
  }
}

void inspect_keys(Relation relation, Table& table, const Settings& settings) {
  const NullableDatum ignore_case = settings.nullable("ignore_case");
  choose_code_key(table, ignore_case, [&] { return find_key(relation, table, find_code_key); });
  if (table.code_key.parts.empty())
    choose_code_key(table, ignore_case, [&] { return find_partial_code_key(relation, table); });
  // Renaming deleted_at leaves its index behind, and must not stop the application's own writes.
  if (table.code_key.parts.empty() && (settings.is_true("finds_flags") || table.unmet_setting)) {
    choose_code_key(table, ignore_case, [&] { return find_any_code_key(relation, table); });
    table.index_misses_live_rows = !table.code_key.parts.empty();
  }
  table.heeds_case &= !table.is_lowered;
  if (table.code_key.parts.empty()) {
    table.code_key = usual_key(table, KeyPart::Role::code);
    table.lacks_its_scope = !table.scope && find_likely_scope(relation, table);
  }

  table.reuse_key =
      table.scope ? find_key(relation, table, find_reuse_key) : find_reuse_key(relation, table);
  if (table.reuse_key.parts.empty() && table.has_foreign_parts && table.scope && table.url &&
      table.reusable.type == BOOLOID) {
    table.reuse_key = usual_key(table, KeyPart::Role::digest);
  }
}

void inspect_columns(Relation relation, Table& table) {
  for (int i = 0; i < relation->rd_att->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, i);
    if (column->attgenerated != '\0' || column->attidentity == ATTRIBUTE_IDENTITY_ALWAYS)
      table.generated_columns = bms_add_member(table.generated_columns, column->attnum);
    for_each_domain(column->atttypid, [&](const auto& domain) {
      const uint32 hash = GetSysCacheHashValue1(TYPEOID, ObjectIdGetDatum(domain.oid));
      table.domain_hashes = lappend_oid(table.domain_hashes, hash);
    });
  }
}

bool defaults_to_false(Relation relation, const Column& column) {
  const Node* expression = column ? build_column_default(relation, column.number) : nullptr;
  return expression == nullptr ||
         (IsA(expression, Const) && reinterpret_cast<const Const*>(expression)->constvalue == 0);
}

void list_link_columns(Table& table) {
  const std::array single = {table.code, table.url, table.expiry, table.start};
  const auto columns = allocate<Column>(single.size() + table.live_when.size());
  auto next = columns.begin();
  for (const Column& column : single) {
    if (column) *next++ = column;
  }
  for (const Requirement& requirement : table.live_when) *next++ = requirement.column;
  table.link_columns = {columns.begin(), next};
}

}  // namespace

void inspect_table(Table& table, CodeColumn code_column, const Settings& settings) {
  table = {};
  table.id = code_column.table;
  table.space = TextDatumGetCString(settings["name"]);
  Relation relation = table_open(table.id, NoLock);
  table.is_partitioned = relation->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
  table.partitions = list_partitions(table.id);
  inspect_columns(relation, table);
  table.schema = RelationGetNamespace(relation);
  table.name = qualified_name_of(table.id);
  table.read_name = table.is_partitioned ? table.name : psprintf("ONLY %s", table.name);
  table.is_built_in = table.id == built_in_table();

  table.code = column_at(table.id, code_column.number);
  table.url = find_column(table.id, settings.column("url_column"));
  table.reusable = find_column(table.id, "reusable");
  inspect_code(table);
  if (const char* scope = settings.column("scope_column")) inspect_scope(relation, table, scope);
  inspect_liveness(table, settings);
  list_link_columns(table);

  table.has_foreign_parts = std::ranges::any_of(
      table.partitions, [](Oid part) { return get_rel_relkind(part) == RELKIND_FOREIGN_TABLE; });
  table.citus = distribution_of(table.id);
  table.is_remote = table.has_foreign_parts || table.citus.is_managed;
  table.has_row_security = relation->rd_rel->relrowsecurity;
  table.reusable_defaults_to_false = defaults_to_false(relation, table.reusable);
  inspect_keys(relation, table, settings);
  table_close(relation, NoLock);
}

}  // namespace shortcode
