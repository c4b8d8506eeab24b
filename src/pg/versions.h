// Everything that differs between the versions of PostgreSQL. postgres.h includes this file.
#pragma once

#if PG_VERSION_NUM < 160000
// PGDLLEXPORT is empty in PostgreSQL 15, so building with hidden visibility would hide every entry
// point.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))

// These macros give older versions the newer names that we use.
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#define object_ownercheck(catalog, relation, role) pg_class_ownercheck(relation, role)
#define object_aclcheck(catalog, ...) \
  ((catalog) == NamespaceRelationId ? pg_namespace_aclcheck : pg_proc_aclcheck)(__VA_ARGS__)
#endif

#if PG_VERSION_NUM < 190000
#define SysCacheIdentifier int
#define TupleDescFinalize(columns) (void)(columns)
#define table_beginscan(table, snapshot, count, keys, flags) \
  table_beginscan(table, snapshot, count, keys)
#endif

namespace shortcode {

// From PostgreSQL 18 on, attnotnull is also set by a constraint that is NOT VALID.
inline bool has_valid_not_null(Relation table, AttrNumber column) {
#if PG_VERSION_NUM < 180000
  return TupleDescAttr(table->rd_att, column - 1)->attnotnull;
#else
  return TupleDescCompactAttr(table->rd_att, column - 1)->attnullability == ATTNULLABLE_VALID;
#endif
}

// From 18 on, a deferred trigger runs as the role that queued it, and not as the one that commits.
constexpr bool kDeferredTriggersKeepTheirRole = PG_VERSION_NUM >= 180000;

inline IndexScanDesc begin_index_scan(Relation table, Relation index, Snapshot snapshot, int keys) {
#if PG_VERSION_NUM < 180000
  return index_beginscan(table, index, snapshot, keys, 0);
#elif PG_VERSION_NUM < 190000
  return index_beginscan(table, index, snapshot, nullptr, keys, 0);
#else
  return index_beginscan(table, index, snapshot, nullptr, keys, 0, SO_NONE);
#endif
}

// Returns the indexes to recheck later. A possible duplicate in one of the `arbiters` only sets
// `has_conflict`: it causes neither a wait nor an error.
inline List* insert_index_entries(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                                  List* arbiters, bool& has_conflict) {
  const bool defers = arbiters != NIL;
#if PG_VERSION_NUM < 160000
  return ExecInsertIndexTuples(target, row, executor, false, defers, &has_conflict, arbiters);
#elif PG_VERSION_NUM < 190000
  return ExecInsertIndexTuples(target, row, executor, false, defers, &has_conflict, arbiters,
                               false);
#else
  return ExecInsertIndexTuples(target, executor, defers ? EIIT_NO_DUPE_ERROR : 0, row, arbiters,
                               &has_conflict);
#endif
}

// Whether the indexes hold the row's key, once any transaction that is writing that key has ended.
inline bool wait_for_duplicate(ResultRelInfo* target, TupleTableSlot* row, EState* executor,
                               List* indexes) {
  ItemPointerData duplicate;
#if PG_VERSION_NUM < 180000
  return !ExecCheckIndexConstraints(target, row, executor, &duplicate, indexes);
#else
  const ItemPointerData no_row{};
  return !ExecCheckIndexConstraints(target, row, executor, &duplicate,
                                    const_cast<ItemPointer>(&no_row), indexes);
#endif
}

// Returns false if another transaction has deleted the row or, unless `waits`, is deleting it.
inline bool try_to_delete(Relation table, ItemPointerData row, bool waits = false) {
  TM_FailureData failure;
  const CommandId command = GetCurrentCommandId(true);
#if PG_VERSION_NUM < 190000
  return table_tuple_delete(table, &row, command, SnapshotSelf, InvalidSnapshot, waits, &failure,
                            false) == TM_Ok;
#else
  return table_tuple_delete(table, &row, command, 0, SnapshotSelf, InvalidSnapshot, waits,
                            &failure) == TM_Ok;
#endif
}

}  // namespace shortcode
