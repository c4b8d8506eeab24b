#include "pg/store/table.h"

#include "pg/store/indexes.h"
#include "pg/support/memory.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"

extern "C" {
#include <catalog/pg_inherits.h>
#include <commands/extension.h>
#include <rewrite/rewriteHandler.h>
}

namespace shortcode {
namespace {

void inspect_code(Relation relation, Table& table) {
  const bool is_shortcode = table.code.type == shortcode_type();
  if (!is_shortcode && table.code.type != TEXTOID && table.code.type != VARCHAROID) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of table %s has type %s, which cannot hold codes",
                   table.code.name, table.name, format_type_be(table.code.type)),
            errhint("Use shortcode, text or varchar."));
  }
  if (!is_shortcode) table.code.type = TEXTOID;
  table.code_collation = TupleDescAttr(relation->rd_att, table.code.number - 1)->attcollation;
  table.heeds_case = !is_shortcode && get_collation_isdeterministic(table.code_collation);
}

std::span<const Oid> list_partitions(Oid table) {
  List* parts = list_delete_first(find_all_inheritors(table, NoLock, nullptr));
  const auto ids = allocate<Oid>(list_length(parts));
  for (int i = 0; i < list_length(parts); ++i) ids[i] = list_nth_oid(parts, i);
  std::ranges::sort(ids);
  return ids;
}

bool defaults_to_false(Relation relation, const Column& column) {
  const Node* expression = column ? build_column_default(relation, column.number) : nullptr;
  return expression == nullptr ||
         (IsA(expression, Const) && reinterpret_cast<const Const*>(expression)->constvalue == 0);
}

}  // namespace

void inspect_table(Table& table, CodeColumn code_column, const Settings& settings) {
  table = {};
  table.id = code_column.table;
  Relation relation = table_open(table.id, NoLock);
  table.is_partitioned = relation->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
  if (table.is_partitioned) table.partitions = list_partitions(table.id);
  table.schema = RelationGetNamespace(relation);
  table.name = qualified_name_of(table.id);
  table.read_name = table.is_partitioned ? table.name : psprintf("ONLY %s", table.name);
  table.is_built_in = table.id == own_relation("links");

  table.code = column_at(table.id, code_column.number);
  table.url = find_column(table.id, settings.column("url_column"));
  table.expiry = find_column(table.id, expiry_column_of(settings, table.id).name);
  table.reusable = find_column(table.id, "reusable");
  inspect_code(relation, table);
  table.code_key = find_code_key(relation, table);
  table.reuse_key = find_reuse_key(relation, table);

  table.has_foreign_parts = std::ranges::any_of(
      table.partitions, [](Oid part) { return get_rel_relkind(part) == RELKIND_FOREIGN_TABLE; });
  // A table that Citus distributes looks like an empty local one.
  table.is_remote = table.has_foreign_parts || OidIsValid(get_extension_oid("citus", true));
  table.has_row_security = relation->rd_rel->relrowsecurity;
  table.reusable_defaults_to_false = defaults_to_false(relation, table.reusable);
  table_close(relation, NoLock);
}

ExpiryColumn expiry_column_of(const Settings& settings, Oid table) {
  if (!settings.is_set("expires_column")) return {"expires_at", table == own_relation("links")};
  const char* name = settings.column("expires_column");
  return {name, name != nullptr};
}

}  // namespace shortcode
