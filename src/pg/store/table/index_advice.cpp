#include "pg/store/table/index_advice.h"

#include "pg/settings/registry.h"
#include "pg/store/table/indexes.h"
#include "pg/support/query.h"

namespace shortcode {
namespace {

// A column such as domain_id or tenantId, within which the application may keep its codes apart.
Column find_scope_by_name(Relation part, const Table& table) {
  for (int i = 0; i < part->rd_att->natts; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(part->rd_att, i);
    CodeBuffer buffer;
    std::string_view name = fold_code(NameStr(column.attname), buffer);
    if (name.ends_with("id")) name.remove_suffix(name.ends_with("_id") ? 3 : 2);
    for (const std::string_view word : {"domain", "host", "site", "tenant", "workspace", "team",
                                        "organization", "account", "store", "shop"}) {
      if (name == word && !column.attisdropped)
        return find_column(table.id, NameStr(column.attname));
    }
  }
  return {};
}

const char* write_code_key(const Table& table) {
  return table.is_lowered ? psprintf("lower(%s COLLATE \"C\")", table.code.quoted())
                          : table.code.quoted();
}

const char* write_creation(const char* name, const Table& table) {
  return psprintf("CREATE UNIQUE INDEX ON %s %s;", name,
                  write_index_key(table, write_code_key(table)));
}

const char* write_search_for_duplicates(const char* name, const Table& table) {
  const char* key = table.scope ? psprintf("%s, %s", table.scope.quoted(), write_code_key(table))
                                : write_code_key(table);
  return psprintf(
      "SELECT %s, count(*) FROM %s WHERE %s IS NOT NULL GROUP BY %s HAVING count(*) > 1;", key,
      name, table.code.quoted(), key);
}

const char* advice_on_index(Relation part, const Table& table, const char* name) {
  const char* creation = write_creation(name, table);
  const char* partial = find_partial_index_on_codes(part, table);
  const char* on_partial =
      partial == nullptr
          ? nullptr
          : psprintf(
                "To use the partial index \"%s\", say which rows are live with the setting "
                "live_when, as in {\"deleted_at\": null}. It must imply the index's "
                "condition.",
                partial);
  if (const Column scope = table.scope ? Column{} : find_likely_scope(part, table)) {
    return psprintf(
        "If codes are unique within each \"%s\", name it with the setting scope_column "
        "of shortcode.define_space.%s%s%s",
        scope.name, partial != nullptr ? " " : "", partial != nullptr ? on_partial : "",
        update_advice(partial != nullptr ? Setting("live_when") : "scope_column"));
  }
  if (partial != nullptr) {
    return psprintf("%s%s If no two rows share a code, you can instead run: %s", on_partial,
                    update_advice("live_when"), creation);
  }
  if (!table.live_when.empty()) {
    return psprintf(
        "If rows that are not live give up their codes, add a WHERE clause that live_when implies "
        "to this statement. Otherwise run: %s",
        creation);
  }

  Table scoped = table;
  scoped.scope = table.scope ? Column{} : find_scope_by_name(part, table);
  if (!scoped.scope) return psprintf("Run: %s", creation);
  scoped.scope_may_be_null =
      !is_not_null(part, find_column(RelationGetRelid(part), scoped.scope.name));
  return psprintf(
      "If each \"%s\" has codes of its own, name it with the setting scope_column of "
      "shortcode.define_space, and first run: %s%s Otherwise run: %s",
      scoped.scope.name, write_creation(name, scoped), update_advice("scope_column"), creation);
}

}  // namespace

const char* write_index_key(const Table& table, const char* operand) {
  if (!table.scope) return psprintf("(%s)", operand);
  return psprintf("(%s, %s)%s", table.scope.quoted(), operand,
                  table.scope_may_be_null ? " NULLS NOT DISTINCT" : "");
}

void report_missing_index(Relation part, const Table& table) {
  const char* name =
      table.has_foreign_parts ? qualified_name_of(RelationGetRelid(part)) : table.name;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("column \"%s\" of table %s has no usable unique index", table.code.name, name),
          errdetail("It must be on %s %s, in its collation, cover every live row, and not be "
                    "deferrable. Duplicates would stop a new index, and this query finds them: %s",
                    write_code_key(table), table.scope ? "and the scope" : "alone",
                    write_search_for_duplicates(name, table)),
          errhint("%s", advice_on_index(part, table, name)));
}

}  // namespace shortcode
