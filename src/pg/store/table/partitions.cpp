#include "pg/store/table/partitions.h"

#include "pg/store/table/indexes.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

std::span<const AttrNumber> partition_columns_of(Relation part) {
  const PartitionKeyData* key = RelationGetPartitionKey(part);
  return {key->partattrs, static_cast<size_t>(key->partnatts)};
}

// Whether two rows with an equal code and scope always go to the same partition.
bool is_partitioned_by_key(Relation part, const Table& table) {
  const Oid id = RelationGetRelid(part);
  const auto columns = partition_columns_of(part);
  for (size_t i = 0; i < columns.size(); ++i) {
    const bool has_own_collation =
        columns[i] > 0 && RelationGetPartitionKey(part)->partcollation[i] ==
                              TupleDescAttr(part->rd_att, columns[i] - 1)->attcollation;
    const bool is_scope =
        table.scope && columns[i] == table.scope.number_in(id) && has_own_collation;
    const bool is_code = columns[i] == table.code.number_in(id) && !table.is_lowered &&
                         (!table.has_text_codes() || table.heeds_case || has_own_collation);
    if (!is_scope && !is_code) return false;
  }
  return true;
}

void require_partitioned_by_key(Relation part, const Table& table) {
  if (is_partitioned_by_key(part, table)) return;
  const Column& column = table.scope ? table.scope : table.code;
  ereport(
      ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
      errmsg("table %s is not partitioned by column \"%s\" alone",
             qualified_name_of(RelationGetRelid(part)), column.name),
      errdetail("One code could then be stored in two partitions."),
      table.is_lowered && !table.scope
          ? errhint("With ignore_case, a table can be partitioned only by its scope_column.")
          : errhint("Use PARTITION BY HASH (%s). If codes need only be unique within a value of "
                    "the partition key, name it with the setting scope_column.",
                    column.quoted()));
}

void require_distributed_by_key(const Table& table) {
  const AttrNumber by = table.citus.column;
  if (by == InvalidAttrNumber || by == table.scope.number ||
      (by == table.code.number && !table.is_lowered)) {
    return;
  }
  const Column& column = table.scope ? table.scope : table.code;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("table %s is distributed by column \"%s\"", table.name,
                 get_attname(table.id, by, false)),
          errdetail("One code could then be stored in two shards."),
          by == table.code.number
              ? errhint("With ignore_case, a table can be distributed only by its scope_column.")
              : errhint("Distribute it by \"%s\". If codes need only be unique within a value of "
                        "the distribution column, name it with the setting scope_column.",
                        column.name));
}

const char* extensions_of(const ForeignServer* server) {
  for (DefElem* option : elements_of<DefElem>(server->options)) {
    if (std::string_view(option->defname) == "extensions") return defGetString(option);
  }
  return nullptr;
}

bool lists_shortcode(const char* extensions) {
  List* names = NIL;
  if (extensions != nullptr) SplitIdentifierString(pstrdup(extensions), ',', &names);
  return std::ranges::count(elements_of<char>(names), std::string_view("shortcode")) > 0;
}

void require_usable_shard(Oid part, bool needs_extension) {
  const ForeignServer* server = GetForeignServer(GetForeignTable(part)->serverid);
  const char* handler = get_func_name(GetForeignDataWrapper(server->fdwid)->fdwhandler);
  if (handler == nullptr || std::string_view(handler) != "postgres_fdw_handler") {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("foreign table %s does not use postgres_fdw", qualified_name_of(part)));
  }
  const char* extensions = extensions_of(server);
  if (needs_extension && !lists_shortcode(extensions)) {
    const bool has_others = extensions != nullptr && *extensions != '\0';
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("foreign server \"%s\" does not list shortcode among its extensions",
                   server->servername),
            errdetail("Every lookup would fetch the whole shard."),
            errhint("As the server's owner, run: ALTER SERVER %s OPTIONS (%s extensions %s);",
                    quote_identifier(server->servername), extensions == nullptr ? "ADD" : "SET",
                    quote_literal_cstr(has_others ? psprintf("%s, shortcode", extensions)
                                                  : "shortcode")));
  }
}

// The position of the partition that takes the key, or -1.
int route(Relation parent, PartitionBoundInfo bounds, const Table& table, const Key& key) {
  PartitionKey by = RelationGetPartitionKey(parent);
  std::array<Datum, PARTITION_MAX_KEYS> values;
  std::array<bool, PARTITION_MAX_KEYS> nulls;
  bool has_null = false;
  for (int i = 0; i < by->partnatts; ++i) {
    const bool is_code = by->partattrs[i] == table.code.number_in(RelationGetRelid(parent));
    const NullableDatum value =
        is_code ? present(text_of(key.code)) : value_in_row(table, *key.row, table.scope);
    values[i] = value.value;
    has_null |= nulls[i] = value.isnull;
  }

  bool is_equal = false;
  int found = -1;
  if (by->strategy == PARTITION_STRATEGY_HASH) {
    const uint64_t hash = compute_partition_hash_value(
        by->partnatts, by->partsupfunc, by->partcollation, values.data(), nulls.data());
    found = bounds->indexes[hash % bounds->nindexes];
  } else if (has_null) {
    found = bounds->null_index;
  } else if (by->strategy == PARTITION_STRATEGY_LIST) {
    const int bound =
        partition_list_bsearch(by->partsupfunc, by->partcollation, bounds, values[0], &is_equal);
    if (bound >= 0 && is_equal) found = bounds->indexes[bound];
  } else {
    const int below = partition_range_datum_bsearch(by->partsupfunc, by->partcollation, bounds,
                                                    by->partnatts, values.data(), &is_equal);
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

  // Detached partitions are omitted just when the executor omits them, so that both route a key
  // alike.
  const PartitionDescData* parts = RelationGetPartitionDesc(relation, !IsolationUsesXactSnapshot());
  std::span<const Oid> candidates(parts->oids, parts->nparts);
  if (!candidates.empty() && is_partitioned_by_key(relation, table)) {
    const int found = route(relation, parts->boundinfo, table, key);
    candidates = found < 0 ? candidates.first(0) : candidates.subspan(found, 1);
  }
  for (const Oid candidate : candidates) descend(candidate, table, key, visit);
  table_close(relation, NoLock);
}

}  // namespace

std::span<const Oid> list_partitions(Oid table) {
  if (get_rel_relkind(table) != RELKIND_PARTITIONED_TABLE) return {};
  List* parts = list_delete_first(find_all_inheritors(table, NoLock, nullptr));
  const auto ids = allocate<Oid>(list_length(parts));
  for (int i = 0; i < list_length(parts); ++i) ids[i] = list_nth_oid(parts, i);
  std::ranges::sort(ids);
  return ids;
}

void require_unique_codes(const Table& table, bool has_reuse) {
  if (mentions_column(get_partition_qual_relid(table.id), table.code.number)) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("table %s is a partition that takes only some codes", table.name),
            errhint("Make the space on its parent."));
  }
  require_distributed_by_key(table);
  if (table.code_key.is_indexed()) return;
  for_each_part(table, [&](Relation part) {
    if (part->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
      require_partitioned_by_key(part, table);
    } else if (part->rd_rel->relkind == RELKIND_FOREIGN_TABLE) {
      require_usable_shard(RelationGetRelid(part), has_reuse || !table.has_text_codes());
    } else {
      require_code_index(part, table);
    }
  });
}

bool is_partitioned_by_code(const Table& table) {
  bool found = false;
  for_each_part(table, [&](Relation part) {
    found |= part->rd_rel->relkind == RELKIND_PARTITIONED_TABLE &&
             std::ranges::count(partition_columns_of(part),
                                table.code.number_in(RelationGetRelid(part))) > 0;
  });
  return found;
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
