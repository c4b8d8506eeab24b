#include "pg/space/partitions.h"

#include "pg/support/query.h"

extern "C" {
#include <catalog/pg_inherits.h>
#include <commands/defrem.h>
#include <foreign/foreign.h>
#include <partitioning/partbounds.h>
#include <partitioning/partdesc.h>
#include <utils/partcache.h>
#include <utils/varlena.h>
}

namespace shortcode {
namespace {

void require_keyed_by_code(Relation part, AttrNumber code, const Table& table) {
  const PartitionKeyData* key = RelationGetPartitionKey(part);
  if (key->partnatts == 1 && key->partattrs[0] == code &&
      (table.code.type != TEXTOID || table.heeds_case ||
       key->partcollation[0] == table.code_collation)) {
    return;
  }
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("table %s is not partitioned by column \"%s\" alone",
                 qualified_name_of(RelationGetRelid(part)), table.code.name),
          errdetail("One code could then be stored in two partitions."),
          errhint("Use PARTITION BY HASH (%s).", table.code.quoted()));
}

const char* extensions_of(const ForeignServer* server) {
  for (int i = 0; i < list_length(server->options); ++i) {
    auto* option = list_nth_node(DefElem, server->options, i);
    if (std::string_view(option->defname) == "extensions") return defGetString(option);
  }
  return nullptr;
}

bool lists_shortcode(const char* extensions) {
  List* names = NIL;
  if (extensions != nullptr) SplitIdentifierString(pstrdup(extensions), ',', &names);
  for (int i = 0; i < list_length(names); ++i) {
    if (std::string_view(static_cast<char*>(list_nth(names, i))) == "shortcode") return true;
  }
  return false;
}

void require_usable_shard(Oid part, const Table& table) {
  const ForeignServer* server = GetForeignServer(GetForeignTable(part)->serverid);
  const char* handler = get_func_name(GetForeignDataWrapper(server->fdwid)->fdwhandler);
  if (handler == nullptr || std::string_view(handler) != "postgres_fdw_handler") {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("foreign table %s does not use postgres_fdw", qualified_name_of(part)));
  }
  const char* extensions = extensions_of(server);
  if (table.code.type != TEXTOID && !lists_shortcode(extensions)) {
    const bool has_others = extensions != nullptr && *extensions != '\0';
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("foreign server \"%s\" does not list shortcode among its extensions",
                   server->servername),
            errdetail("Every lookup would fetch the whole shard."),
            errhint("Run: ALTER SERVER %s OPTIONS (%s extensions %s);",
                    quote_identifier(server->servername), extensions == nullptr ? "ADD" : "SET",
                    quote_literal_cstr(has_others ? psprintf("%s, shortcode", extensions)
                                                  : "shortcode")));
  }
}

void require_code_index(Relation part, AttrNumber code, const Table& table) {
  if (OidIsValid(find_code_index(part, code))) return;
  const char* name =
      table.has_foreign_parts ? qualified_name_of(RelationGetRelid(part)) : table.name;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("column \"%s\" of table %s has no usable unique index", table.code.name, name),
          errdetail("It must be on that column alone, in its collation, and neither partial nor "
                    "deferrable."),
          errhint("Run: CREATE UNIQUE INDEX ON %s (%s);", name, table.code.quoted()));
}

}  // namespace

void require_unique_codes(const Table& table) {
  if (mentions_column(get_partition_qual_relid(table.id), table.code.number)) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("table %s is a partition that takes only some codes", table.name),
            errhint("Make the space on its parent."));
  }
  if (OidIsValid(table.code_index)) return;
  List* parts = table.is_partitioned ? find_all_inheritors(table.id, AccessShareLock, nullptr)
                                     : lappend_oid(NIL, table.id);
  for (int i = 0; i < list_length(parts); ++i) {
    const Oid id = list_nth_oid(parts, i);
    Relation part = table_open(id, NoLock);
    const AttrNumber code = get_attnum(id, table.code.name);
    if (part->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
      require_keyed_by_code(part, code, table);
    } else if (part->rd_rel->relkind == RELKIND_FOREIGN_TABLE) {
      require_usable_shard(id, table);
    } else {
      require_code_index(part, code, table);
    }
    table_close(part, NoLock);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the partitions are
void for_each_home(Oid table, Datum code, FunctionRef<void(Relation)> visit) {
  check_stack_depth();
  Relation relation = try_table_open(table, AccessShareLock);
  if (relation == nullptr) return;
  if (relation->rd_rel->relkind != RELKIND_PARTITIONED_TABLE) {
    visit(relation);
    table_close(relation, NoLock);
    return;
  }

  PartitionKey key = RelationGetPartitionKey(relation);
  const PartitionDescData* parts = RelationGetPartitionDesc(relation, true);
  std::span<const Oid> homes(parts->oids, parts->nparts);
  if (key->strategy == PARTITION_STRATEGY_HASH && key->partnatts == 1 && !homes.empty()) {
    bool is_null = false;
    const uint64_t hash =
        compute_partition_hash_value(1, key->partsupfunc, key->partcollation, &code, &is_null);
    const int home = parts->boundinfo->indexes[hash % parts->boundinfo->nindexes];
    homes = home < 0 ? homes.first(0) : homes.subspan(home, 1);
  }
  for (const Oid home : homes) for_each_home(home, code, visit);
  table_close(relation, NoLock);
}

}  // namespace shortcode
