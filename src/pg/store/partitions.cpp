#include "pg/store/partitions.h"

#include "pg/store/indexes.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

extern "C" {
#include <commands/defrem.h>
#include <foreign/foreign.h>
#include <partitioning/partbounds.h>
#include <partitioning/partdesc.h>
#include <utils/partcache.h>
#include <utils/varlena.h>
}

namespace shortcode {
namespace {

bool is_keyed_by_code(Relation part, const Table& table) {
  const PartitionKeyData* key = RelationGetPartitionKey(part);
  return key->partnatts == 1 && key->partattrs[0] == table.code.number_in(RelationGetRelid(part)) &&
         (table.code.type != TEXTOID || table.heeds_case ||
          key->partcollation[0] == table.code_collation);
}

void require_keyed_by_code(Relation part, const Table& table) {
  if (is_keyed_by_code(part, table)) return;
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

void require_code_index(Relation part, const Table& table) {
  if (OidIsValid(find_code_key(part, table).index)) return;
  const char* name =
      table.has_foreign_parts ? qualified_name_of(RelationGetRelid(part)) : table.name;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("column \"%s\" of table %s has no usable unique index", table.code.name, name),
          errdetail("It must be on that column alone, in its collation, and neither partial nor "
                    "deferrable."),
          errhint("Run: CREATE UNIQUE INDEX ON %s (%s);", name, table.code.quoted()));
}

// The position of the partition that takes this value of the partition key, or -1.
int route(PartitionKey key, PartitionBoundInfo bounds, Datum value) {
  bool is_null = false;
  bool is_equal = false;
  int found = -1;
  if (key->strategy == PARTITION_STRATEGY_HASH) {
    const uint64_t hash =
        compute_partition_hash_value(1, key->partsupfunc, key->partcollation, &value, &is_null);
    found = bounds->indexes[hash % bounds->nindexes];
  } else if (key->strategy == PARTITION_STRATEGY_LIST) {
    const int bound =
        partition_list_bsearch(key->partsupfunc, key->partcollation, bounds, value, &is_equal);
    if (bound >= 0 && is_equal) found = bounds->indexes[bound];
  } else {
    const int below = partition_range_datum_bsearch(key->partsupfunc, key->partcollation, bounds, 1,
                                                    &value, &is_equal);
    found = bounds->indexes[below + 1];
  }
  return found < 0 ? bounds->default_index : found;
}

void descend(Oid id, const Table& table, const Key& key, FunctionRef<void(Relation)> visit) {
  check_stack_depth();
  Relation relation = try_table_open(id, AccessShareLock);
  if (relation == nullptr) return;
  if (relation->rd_rel->relkind != RELKIND_PARTITIONED_TABLE) {
    visit(relation);
    return table_close(relation, NoLock);
  }

  PartitionKey partition_key = RelationGetPartitionKey(relation);
  // As the executor does, so that both agree on a partition that is being detached.
  const PartitionDescData* parts = RelationGetPartitionDesc(relation, !IsolationUsesXactSnapshot());
  std::span<const Oid> candidates(parts->oids, parts->nparts);
  if (!candidates.empty() && is_keyed_by_code(relation, table)) {
    const int found = route(partition_key, parts->boundinfo, CodeDatum(key.code).get());
    candidates = found < 0 ? candidates.first(0) : candidates.subspan(found, 1);
  }
  for (const Oid candidate : candidates) descend(candidate, table, key, visit);
  table_close(relation, NoLock);
}

}  // namespace

void require_unique_codes(const Table& table) {
  if (mentions_column(get_partition_qual_relid(table.id), table.code.number)) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("table %s is a partition that takes only some codes", table.name),
            errhint("Make the space on its parent."));
  }
  if (OidIsValid(table.code_key.index)) return;
  for_each_part(table, [&](Relation part) {
    if (part->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
      require_keyed_by_code(part, table);
    } else if (part->rd_rel->relkind == RELKIND_FOREIGN_TABLE) {
      require_usable_shard(RelationGetRelid(part), table);
    } else {
      require_code_index(part, table);
    }
  });
}

void for_each_part(const Table& table, FunctionRef<void(Relation)> visit) {
  const auto visit_part = [&](Oid id) {
    CHECK_FOR_INTERRUPTS();
    Relation part = try_table_open(id, AccessShareLock);
    if (part == nullptr) return;
    visit(part);
    table_close(part, AccessShareLock);
  };
  visit_part(table.id);
  std::ranges::for_each(table.partitions, visit_part);
}

void for_each_candidate_partition(const Table& table, const Key& key,
                                  FunctionRef<void(Relation)> visit) {
  descend(table.id, table, key, visit);
}

}  // namespace shortcode
