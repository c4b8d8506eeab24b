#include "pg/store/write/heap_insert.h"

#include "pg/store/table/indexes.h"

extern "C" {
#include <catalog/index.h>
#include <commands/trigger.h>
#include <executor/nodeModifyTable.h>
}

namespace shortcode {
namespace {

// Rows that go in together share their heap pages' locks and WAL records.
constexpr size_t kRowsAtOnce = 500;

// Nearly every table has this default, which is not worth compiling for each row.
bool is_now(const Expr* expression) {
  return IsA(expression, FuncExpr) &&
         reinterpret_cast<const FuncExpr*>(expression)->funcid == F_NOW;
}

// One run of the executor, for items of one shape.
class HeapInsert {
 public:
  HeapInsert(const Table& table, const HeapInsertPlan& plan)
      : table_(table),
        plan_(plan),
        executor_(plan.access.start_insert()),
        target_(executor_->es_result_relations[0]),
        relation_(target_->ri_RelationDesc),
        caller_(MemoryContextSwitchTo(executor_->es_query_cxt)),
        values_(allocate<NullableDatum>(plan.fields.size())),
        expressions_(allocate<ExprState*>(plan.sources.size())) {
    executor_->es_snapshot = GetActiveSnapshot();
    executor_->es_output_cid = GetCurrentCommandId(true);
    for (int i = 0; i < std::ssize(expressions_); ++i) {
      Expr* expression = plan.expression_of(i);
      if (IsA(expression, Const) || IsA(expression, CaseTestExpr) || is_now(expression)) continue;
      expressions_[i] = ExecInitExpr(expression, nullptr);
    }
    AfterTriggerBeginQuery();
  }

  // A conflict of a generated code is a unique violation at once, whether or not it is committed.
  // So is that of a URL in a batch, which must not wait while it holds other rows' codes.
  void insert_all(Items items) {
    open_indexes(std::nullopt);
    const Item& first = *items[0];
    List* arbiters = first.origin == Item::Origin::alias ? NIL : indexes_for(IndexRole::code);
    if (first.is_reusable && items.size() > 1) {
      arbiters = list_concat(arbiters, indexes_for(IndexRole::reuse));
    }
    const auto slots = make_slots(plan_.needs_one_row_at_a_time ? 1 : items.size());
    while (!items.empty()) {
      const auto filled = slots.first(std::min(items.size(), slots.size()));
      start_rows();
      for (size_t i = 0; i < filled.size(); ++i) {
        prefetch_ahead(items, i);
        fill(filled[i], *items[i]);
        items[i]->state = Item::State::settled;
      }
      store(filled, arbiters);
      items = items.subspan(filled.size());
    }
  }

  // As ON CONFLICT DO NOTHING, except that it waits only for a row with the same URL or alias.
  void insert_or_skip(Items items) {
    const bool is_alias = items[0]->origin == Item::Origin::alias;
    const bool waits = is_alias || items[0]->is_reusable;
    const IndexRole contested = is_alias ? IndexRole::code : IndexRole::reuse;
    open_indexes(waits ? std::optional(contested) : std::nullopt);
    List* waited_for = waits ? indexes_for(contested) : NIL;
    List* arbiters = list_concat_unique_oid(indexes_for(IndexRole::code), waited_for);
    TupleTableSlot* slot = make_slots(1)[0];
    const auto has_duplicate = [&] {
      return waited_for != NIL && wait_for_duplicate(target_, slot, executor_, waited_for);
    };
    for (Item* item : items) {
      start_rows();
      fill(slot, *item);
      if (has_duplicate()) continue;
      if (store_speculatively(slot, arbiters)) {
        item->state = Item::State::settled;
      } else {
        // The row that got in first may be one to wait for, which the caller can read once
        // committed.
        has_duplicate();
      }
    }
  }

  void finish() {
    MemoryContextSwitchTo(executor_->es_query_cxt);
    AfterTriggerEndQuery(executor_);
    ExecResetTupleTable(executor_->es_tupleTable, false);
    close_indexes(target_);
    ExecCloseResultRelations(executor_);
    ExecCloseRangeTableRelations(executor_);
    MemoryContextSwitchTo(caller_);
    FreeExecutorState(executor_);
  }

 private:
  // Like ExecOpenIndices, but leaves out a reuse index that none of these rows can be in. Opening
  // it and planning its condition would add a tenth to the cost of a link.
  void open_indexes(std::optional<IndexRole> checked_for_duplicates) {
    const bool may_be_reusable =
        !table_.reusable_defaults_to_false ||
        std::ranges::count(plan_.fields, table_.reusable.number, &Field::number) > 0;
    List* ids = RelationGetIndexList(relation_);
    if (!may_be_reusable) ids = list_delete_oid(ids, table_.reuse_key.index);
    target_->ri_IndexRelationDescs = allocate<Relation>(list_length(ids)).data();
    target_->ri_IndexRelationInfo = allocate<IndexInfo*>(list_length(ids)).data();
    for (int& i = target_->ri_NumIndices; i < list_length(ids); ++i) {
      Relation index = target_->ri_IndexRelationDescs[i] =
          index_open(list_nth_oid(ids, i), RowExclusiveLock);
      IndexInfo* info = target_->ri_IndexRelationInfo[i] = BuildIndexInfo(index);
      if (checked_for_duplicates && role_of(index, table_) == checked_for_duplicates) {
        BuildSpeculativeIndexInfo(index, info);
      }
    }
  }

  [[nodiscard]] List* indexes_for(IndexRole role) const {
    List* ids = NIL;
    for (Relation index : std::span(target_->ri_IndexRelationDescs, target_->ri_NumIndices)) {
      if (index->rd_index->indimmediate && role_of(index, table_) == role) {
        ids = lappend_oid(ids, RelationGetRelid(index));
      }
    }
    return ids;
  }

  std::span<TupleTableSlot*> make_slots(size_t rows) {
    const auto slots = allocate<TupleTableSlot*>(std::min(rows, kRowsAtOnce));
    // Such a slot keeps the tuple that it forms, which a speculative insertion asks for twice.
    for (TupleTableSlot*& slot : slots)
      slot = ExecInitExtraTupleSlot(executor_, relation_->rd_att, &TTSOpsHeapTuple);
    return slots;
  }

  void start_rows() {
    CHECK_FOR_INTERRUPTS();
    MemoryContextSwitchTo(GetPerTupleMemoryContext(executor_));
    ResetPerTupleExprContext(executor_);
  }

  NullableDatum evaluate(int position) {
    const int source = plan_.sources[position];
    const NullableDatum given = source < 0 ? kNull : values_[source];
    if (ExprState* expression = expressions_[position]) {
      ExprContext* context = GetPerTupleExprContext(executor_);
      context->caseValue_datum = given.value;
      context->caseValue_isNull = given.isnull;
      NullableDatum result = kNull;
      result.value = ExecEvalExpr(expression, context, &result.isnull);
      return result;
    }
    if (source >= 0) return given;
    const Expr* expression = plan_.expression_of(position);
    if (is_now(expression))
      return present(TimestampTzGetDatum(GetCurrentTransactionStartTimestamp()));
    const auto* constant = reinterpret_cast<const Const*>(expression);
    return {constant->constvalue, constant->constisnull};
  }

  void fill(TupleTableSlot* slot, const Item& item) {
    fill_values(table_, item, values_);
    ExecClearTuple(slot);
    for (int i = 0; i < std::ssize(expressions_); ++i) {
      const NullableDatum value = evaluate(i);
      slot->tts_values[i] = value.value;
      slot->tts_isnull[i] = value.isnull;
    }
    ExecStoreVirtualTuple(slot);
    slot->tts_tableOid = table_.id;

    if (const TupleConstr* constraints = relation_->rd_att->constr) {
      if (constraints->has_generated_stored) {
        ExecComputeStoredGenerated(target_, executor_, slot, CMD_INSERT);
      }
      ExecConstraints(target_, slot, executor_);
    }
    if (relation_->rd_rel->relispartition) ExecPartitionCheck(target_, slot, executor_, true);
  }

  void store(std::span<TupleTableSlot*> slots, List* arbiters) {
    if (slots.size() == 1) {
      table_tuple_insert(relation_, slots[0], executor_->es_output_cid, 0, nullptr);
    } else {
      table_multi_insert(relation_, slots.data(), static_cast<int>(slots.size()),
                         executor_->es_output_cid, 0, nullptr);
    }
    for (TupleTableSlot* slot : slots) {
      bool has_conflict = false;
      List* rechecks = insert_index_entries(target_, slot, executor_, arbiters, has_conflict);
      if (has_conflict) report_conflict();
      ExecARInsertTriggers(executor_, target_, slot, rechecks, nullptr);
    }
  }

  bool store_speculatively(TupleTableSlot* slot, List* arbiters) {
    const uint32 token = SpeculativeInsertionLockAcquire(GetCurrentTransactionId());
    table_tuple_insert_speculative(relation_, slot, executor_->es_output_cid, 0, nullptr, token);
    bool has_conflict = false;
    List* rechecks = insert_index_entries(target_, slot, executor_, arbiters, has_conflict);
    table_tuple_complete_speculative(relation_, slot, token, !has_conflict);
    SpeculativeInsertionLockRelease(GetCurrentTransactionId());
    if (!has_conflict) ExecARInsertTriggers(executor_, target_, slot, rechecks, nullptr);
    return !has_conflict;
  }

  [[noreturn]] void report_conflict() const {
    const char* index = get_rel_name(table_.code_key.index);
    ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
            errmsg("a new code conflicts with another row of table %s", table_.name),
            errdetail("A unique index that holds column \"%s\" refused it.", table_.code.name),
            index != nullptr ? errtableconstraint(relation_, index) : 0);
  }

  const Table& table_;
  const HeapInsertPlan& plan_;
  EState* executor_;
  ResultRelInfo* target_;
  Relation relation_;
  MemoryContext caller_;
  std::span<NullableDatum> values_;
  std::span<ExprState*> expressions_;  // nullptr where there is nothing to compute
};

}  // namespace

void insert_into_heap(const Table& table, const HeapInsertPlan& plan, Items items, Skip skip) {
  HeapInsert insert(table, plan);
  skip == Skip::nothing ? insert.insert_all(items) : insert.insert_or_skip(items);
  insert.finish();
}

}  // namespace shortcode
