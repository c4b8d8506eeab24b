#include "pg/support/executor.h"

namespace shortcode {

TableAccess::TableAccess(Oid table, AclMode right, std::span<const AttrNumber> columns) {
  RangeTblEntry* entry = makeNode(RangeTblEntry);
  entry->rtekind = RTE_RELATION;
  entry->relid = table;
  entry->relkind = RELKIND_RELATION;
  entry->rellockmode = right == ACL_INSERT ? RowExclusiveLock : AccessShareLock;
  range_table_ = lappend(NIL, entry);
#if PG_VERSION_NUM < 160000
  RangeTblEntry* permission = entry;
#else
  RTEPermissionInfo* permission = makeNode(RTEPermissionInfo);
  permission->relid = table;
  permissions_ = lappend(NIL, permission);
  entry->perminfoindex = 1;
#endif
  permission->requiredPerms = right;
  Bitmapset*& set = right == ACL_INSERT ? permission->insertedCols : permission->selectedCols;
  for (const AttrNumber column : columns) {
    set = bms_add_member(set, column - FirstLowInvalidHeapAttributeNumber);
  }
}

void TableAccess::check() const {
#if PG_VERSION_NUM < 160000
  ExecCheckRTPerms(range_table_, true);
#else
  ExecCheckPermissions(range_table_, permissions_, true);
#endif
}

EState* TableAccess::start_insert() const {
  // After an error, its memory goes with the subtransaction.
  MemoryContext caller = MemoryContextSwitchTo(CurTransactionContext);
  EState* executor = CreateExecutorState();
  MemoryContextSwitchTo(executor->es_query_cxt);
#if PG_VERSION_NUM < 160000
  ExecInitRangeTable(executor, range_table_);
#elif PG_VERSION_NUM < 180000
  ExecInitRangeTable(executor, range_table_, permissions_);
#else
  ExecInitRangeTable(executor, range_table_, permissions_, bms_make_singleton(1));
#endif
  ExecInitResultRelation(executor, makeNode(ResultRelInfo), 1);
  MemoryContextSwitchTo(caller);
  return executor;
}

List* insert_index_entries(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                           List* arbiters, bool& has_conflict) {
#if PG_VERSION_NUM < 160000
  return ExecInsertIndexTuples(target, row, executor, false, arbiters != NIL, &has_conflict,
                               arbiters);
#else
  return ExecInsertIndexTuples(target, row, executor, false, arbiters != NIL, &has_conflict,
                               arbiters, false);
#endif
}

void close_indexes(ResultRelInfo* target) {
  for (int i = 0; i < target->ri_NumIndices; ++i) {
#if PG_VERSION_NUM >= 170000
    index_insert_cleanup(target->ri_IndexRelationDescs[i], target->ri_IndexRelationInfo[i]);
#endif
    index_close(target->ri_IndexRelationDescs[i], NoLock);
  }
  target->ri_NumIndices = 0;
}

bool wait_for_duplicate(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                        List* arbiters) {
  ItemPointerData duplicate;
#if PG_VERSION_NUM < 180000
  return !ExecCheckIndexConstraints(target, row, executor, &duplicate, arbiters);
#else
  ItemPointerData no_row;
  ItemPointerSetInvalid(&no_row);
  return !ExecCheckIndexConstraints(target, row, executor, &duplicate, &no_row, arbiters);
#endif
}

}  // namespace shortcode
