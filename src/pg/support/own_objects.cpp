#include "pg/support/own_objects.h"

#include "pg/support/index_scan.h"
#include "pg/support/memory.h"
#include "pg/support/query.h"

namespace shortcode {
namespace {

constexpr const char* kSchema = "shortcode";

Oid expect_found(Oid object, const char* name) {
  if (!OidIsValid(object)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("%s.%s is missing", kSchema, name),
            errhint("The objects of the shortcode extension must keep their names."));
  }
  return object;
}

bool runs_no_user_code(Relation index) {
  return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indimmediate &&
         !index->rd_index->indisexclusion &&
         heap_attisnull(index->rd_indextuple, Anum_pg_index_indexprs, nullptr);
}

bool is_keyed_by(Relation index, std::span<const AttrNumber> columns) {
  const auto is_bytewise = [](Oid collation) {
    return collation == C_COLLATION_OID || !OidIsValid(collation);
  };
  return index->rd_index->indisvalid && std::ranges::equal(key_columns_of(index), columns) &&
         std::ranges::all_of(std::span(index->rd_indcollation, columns.size()), is_bytewise);
}

// No other trigger fires, and this one only with the rights of the table's owner, who may have
// given its name to any code.
void fire_repack_trigger(Relation table, FunctionRef<void(EState*, ResultRelInfo*)> queue) {
  if (std::ranges::none_of(triggers_of(table), is_repack_trigger)) return;
  const auto fire = [&] {
    EState* executor = CreateExecutorState();
    ResultRelInfo* target = makeNode(ResultRelInfo);
    InitResultRelInfo(target, table, 0, nullptr, 0);
    executor->es_opened_result_relations = lappend(NIL, target);
    for (Trigger& trigger : triggers_in(target->ri_TrigDesc)) {
      if (!is_repack_trigger(trigger)) trigger.tgenabled = TRIGGER_DISABLED;
    }
    AfterTriggerBeginQuery();
    queue(executor, target);
    AfterTriggerEndQuery(executor);
    ExecResetTupleTable(executor->es_tupleTable, false);
    FreeExecutorState(executor);
  };
  with_scratch_memory([&] {
    as_table_owner(table->rd_rel->relowner, RelationGetNamespace(table), fire,
                   SECURITY_RESTRICTED_OPERATION);
  });
}

}  // namespace

Oid built_in_table() {
  return get_relname_relid("links", get_namespace_oid(kSchema, true));
}

Oid own_relation(const char* name) {
  return expect_found(get_relname_relid(name, get_namespace_oid(kSchema, true)), name);
}

Oid own_function(const char* name, Oid argument_type) {
  const oidvector* arguments = buildoidvector(&argument_type, OidIsValid(argument_type) ? 1 : 0);
  return expect_found(GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                                      PointerGetDatum(arguments),
                                      ObjectIdGetDatum(get_namespace_oid(kSchema, true))),
                      name);
}

bool is_own_function(Oid function, std::string_view name) {
  const auto about = catalog_row<FormData_pg_proc>(PROCOID, function);
  return NameStr(about.proname) == name && about.pronamespace == get_namespace_oid(kSchema, true);
}

// The type may be in any schema, but its input function is in ours.
Oid shortcode_type() {
  return get_func_rettype(own_function("_in", CSTRINGOID));
}

Relation open_own_table(const char* name, LOCKMODE mode) {
  Relation table = relation_open(own_relation(name), mode);
  if (table->rd_rel->relkind != RELKIND_RELATION || !is_heap(table)) report_damaged(table);
  return table;
}

void require_own_column(Relation table, int position, Oid type) {
  if (position >= table->rd_att->natts) report_damaged(table);
  const FormData_pg_attribute* column = TupleDescAttr(table->rd_att, position);
  if (!IsBinaryCoercible(column->atttypid, type) || column->attgenerated != '\0')
    report_damaged(table);
}

Oid own_index(Relation table, std::span<const AttrNumber> columns,
              std::span<const AttrNumber> partial) {
  Oid found = InvalidOid;
  for_each_index(table, [&](Relation index) {
    if (!runs_no_user_code(index) ||
        (is_partial(index) && !std::ranges::equal(key_columns_of(index), partial)))
      report_damaged(table);
    if (is_keyed_by(index, columns)) found = RelationGetRelid(index);
  });
  if (!OidIsValid(found)) report_damaged(table);
  return found;
}

bool is_repack_trigger(const Trigger& trigger) {
  return std::string_view(trigger.tgname) == "repack_trigger" &&
         TRIGGER_FOR_AFTER(trigger.tgtype) && trigger.tgoldtable == nullptr &&
         trigger.tgnewtable == nullptr;
}

void tell_repack_of_insert(Relation table, HeapTuple row) {
  fire_repack_trigger(table, [&](EState* executor, ResultRelInfo* target) {
    TupleTableSlot* slot = ExecInitExtraTupleSlot(executor, table->rd_att, &TTSOpsHeapTuple);
    ExecARInsertTriggers(executor, target, ExecStoreHeapTuple(row, slot, false), NIL, nullptr);
  });
}

void tell_repack_of_delete(Relation table, ItemPointerData row) {
  fire_repack_trigger(table, [&](EState* executor, ResultRelInfo* target) {
    ExecARDeleteTriggers(executor, target, &row, nullptr, nullptr, false);
  });
}

void report_damaged(Relation table) {
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("table %s.%s has been altered", kSchema, RelationGetRelationName(table)),
          errdetail("It is internal to the shortcode extension."),
          errhint("Undo the change to its columns, indexes or rows."));
}

}  // namespace shortcode
