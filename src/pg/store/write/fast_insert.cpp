// Inserts with the executor's own steps but no plan, as COPY does. Unlike a statement, this can ask
// a unique index whether a code may be taken without waiting to be sure.
#include "pg/store/table/indexes.h"
#include "pg/store/table/triggers.h"
#include "pg/store/write/writer.h"

namespace shortcode {
namespace {

Node* assigned_to(const FormData_pg_attribute& column, void* value, Oid type) {
  Node* cast =
      coerce_to_target_type(nullptr, static_cast<Node*>(value), type, column.atttypid,
                            column.atttypmod, COERCION_ASSIGNMENT, COERCE_IMPLICIT_CAST, -1);
  if (cast == nullptr) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" cannot take a value of type %s", NameStr(column.attname),
                   format_type_be(type)));
  }
  assign_expr_collations(nullptr, cast);
  return cast;
}

Node* given_value(const FormData_pg_attribute& column, const Field& field) {
  CaseTestExpr* placeholder = makeNode(CaseTestExpr);
  placeholder->typeId = field.type;
  placeholder->typeMod = field.modifier;
  placeholder->collation = get_typcollation(field.type);
  return assigned_to(column, placeholder, field.type);
}

Node* default_value(Relation table, const FormData_pg_attribute& column) {
  if (column.attisdropped || column.attgenerated != '\0') {
    return reinterpret_cast<Node*>(makeNullConst(INT4OID, -1, InvalidOid));
  }
  if (Node* expression = build_column_default(table, column.attnum)) return expression;

  // The NULL is cast to the column's type, because a domain may refuse it.
  const Oid base = getBaseType(column.atttypid);
  return assigned_to(column, makeNullConst(base, -1, column.attcollation), base);
}

// Rows that go in together share their heap pages' locks and WAL records.
constexpr size_t kRowsAtOnce = 500;

// Sorted items lie all over memory, and waiting for each in turn would take a tenth of a bulk
// insert's time. GCC drops the calls to a function that only prefetches, unless it is inlined
// first.
[[gnu::always_inline]] inline void prefetch_ahead(Items items, size_t position) {
  constexpr size_t kDistance = 8;
  if (position + 2 * kDistance >= items.size()) return;
  __builtin_prefetch(items[position + 2 * kDistance]);
  __builtin_prefetch(&items[position + 2 * kDistance]->state);
  const Item& soon = *items[position + kDistance];
  for (const char* text : {soon.code.data(), soon.url.data(), soon.url.data() + soon.url.size()})
    __builtin_prefetch(text);
}

// Where one column gets its value.
struct Source {
  const NullableDatum* given = nullptr;
  NullableDatum constant = kNull;   // if no value is given
  ExprState* expression = nullptr;  // nullptr if the given value or the constant is stored as it is
};

// One run of the executor, for items of one shape.
class FastInsert {
 public:
  FastInsert(Writer& writer, std::span<const Field> fields)
      : writer_(writer), caller_(MemoryContextSwitchTo(CurTransactionContext)) {
    // After an error, the executor's memory goes with the subtransaction.
    executor_ = CreateExecutorState();
    MemoryContextSwitchTo(executor_->es_query_cxt);
    executor_->es_snapshot = GetActiveSnapshot();
    executor_->es_output_cid = GetCurrentCommandId(true);

    relation_ = table_open(writer.table.id, NoLock);
    target_ = makeNode(ResultRelInfo);
    InitResultRelInfo(target_, relation_, 0, nullptr, 0);
    executor_->es_opened_result_relations = lappend(NIL, target_);
    find_sources(fields);
    AfterTriggerBeginQuery();
  }

  // For generated codes, a look at the history takes the place of its trigger. The look comes at
  // the same point, after the row is in the index, but a row that is skipped needs no
  // subtransaction.
  void check_history_here() {
    history_ = writer_.history;
    // These triggers are the executor's own copy.
    for (Trigger& trigger : triggers_in(target_->ri_TrigDesc)) {
      if (kHistoryTrigger.matches(trigger) &&
          std::string_view(trigger.tgargs[0]) == writer_.table.space)
        trigger.tgenabled = TRIGGER_DISABLED;
    }
  }

  // A generated code that another row has, committed or not, raises a unique violation without
  // waiting. So does a reusable URL in a batch, because a batch must not wait while it holds the
  // codes of its other rows.
  void insert_all(Items items) {
    ExecOpenIndices(target_, false);
    const Item& first = *items[0];
    List* arbiters = first.origin == Item::Origin::alias ? NIL : indexes_for(IndexRole::code);
    if (first.is_reusable && items.size() > 1) {
      arbiters = list_concat(arbiters, indexes_for(IndexRole::reuse));
    }
    const auto slots = make_slots(writer_.traits.runs_volatile_code ? 1 : items.size());
    for (Items rest = items; !rest.empty();) {
      start_rows();
      size_t count = 0;
      for (size_t bytes = 0; count < std::min(rest.size(), slots.size()) && bytes < kBytesAtOnce;
           ++count) {
        prefetch_ahead(rest, count);
        fill(slots[count], *rest[count]);
        bytes += ExecFetchSlotHeapTuple(slots[count], true, nullptr)->t_len;
        rest[count]->state = Item::State::assigned;
      }
      store(slots.first(count), arbiters);
      rest = rest.subspan(count);
    }
    if (history_ == nullptr) return;
    MemoryContextSwitchTo(executor_->es_query_cxt);
    for (const Item* item : history_->narrow(items)) {
      start_rows();
      if (history_->has(Key::of(*item))) report_conflict();
    }
  }

  // Acts as ON CONFLICT DO NOTHING, except that it waits only for a row with the same URL or alias.
  void insert_or_skip(Items items) {
    const bool is_alias = items[0]->origin == Item::Origin::alias;
    const bool waits = is_alias || items[0]->is_reusable;
    ExecOpenIndices(target_, waits);
    List* waited_for = waits ? indexes_for(is_alias ? IndexRole::code : IndexRole::reuse) : NIL;
    List* arbiters = list_concat_unique_oid(indexes_for(IndexRole::code), waited_for);
    TupleTableSlot* slot = make_slots(1)[0];
    const auto has_duplicate = [&] {
      return waited_for != NIL && wait_for_duplicate(target_, slot, executor_, waited_for);
    };
    for (Item* item : items) {
      start_rows();
      fill(slot, *item);
      if (has_duplicate()) continue;
      if (store_speculatively(slot, arbiters, item)) {
        item->state = Item::State::assigned;
      } else {
        // Waits for the row that got in first, so that the caller can read it once it is committed.
        has_duplicate();
      }
    }
  }

  void finish() {
    MemoryContextSwitchTo(executor_->es_query_cxt);
    AfterTriggerEndQuery(executor_);
    ExecResetTupleTable(executor_->es_tupleTable, false);
    ExecCloseResultRelations(executor_);
    table_close(relation_, NoLock);
    MemoryContextSwitchTo(caller_);
    FreeExecutorState(executor_);
  }

 private:
  void find_sources(std::span<const Field> fields) {
    values_ = allocate<NullableDatum>(fields.size());
    sources_ = allocate<Source>(relation_->rd_att->natts);
    for (size_t i = 0; i < fields.size(); ++i) sources_[fields[i].number - 1].given = &values_[i];

    AttrNumber column = 0;
    for (Source& source : sources_) {
      const Field* field =
          source.given != nullptr ? &fields[source.given - values_.data()] : nullptr;
      Expr* expression = writer_.expressions.planned(relation_, ++column, field);
      if (IsA(expression, Const)) {
        const Const* constant = castNode(Const, expression);
        source.constant = {constant->constvalue, constant->constisnull};
      } else if (!IsA(expression, CaseTestExpr)) {
        source.expression = ExecInitExpr(expression, nullptr);
      }
    }
  }

  [[nodiscard]] List* indexes_for(IndexRole role) const {
    List* ids = NIL;
    for (Relation index : std::span(target_->ri_IndexRelationDescs, target_->ri_NumIndices)) {
      if (index->rd_index->indimmediate && role_of(index, writer_.table) == role) {
        ids = lappend_oid(ids, RelationGetRelid(index));
      }
    }
    return ids;
  }

  std::span<TupleTableSlot*> make_slots(size_t rows) {
    const auto slots = allocate<TupleTableSlot*>(std::min(rows, kRowsAtOnce));
    // A heap tuple slot keeps the tuple that it forms, which a speculative insertion asks for
    // twice.
    for (TupleTableSlot*& slot : slots)
      slot = ExecInitExtraTupleSlot(executor_, relation_->rd_att, &TTSOpsHeapTuple);
    return slots;
  }

  void start_rows() {
    CHECK_FOR_INTERRUPTS();
    MemoryContextSwitchTo(GetPerTupleMemoryContext(executor_));
    ResetPerTupleExprContext(executor_);
  }

  NullableDatum evaluate(const Source& source) {
    NullableDatum value = source.given != nullptr ? *source.given : source.constant;
    if (source.expression == nullptr) return value;
    ExprContext* context = GetPerTupleExprContext(executor_);
    context->caseValue_datum = value.value;
    context->caseValue_isNull = value.isnull;
    value.value = ExecEvalExpr(source.expression, context, &value.isnull);
    return value;
  }

  void fill(TupleTableSlot* slot, const Item& item) {
    writer_.fill_values(item, values_);
    ExecClearTuple(slot);
    for (size_t i = 0; i < sources_.size(); ++i) {
      const NullableDatum value = evaluate(sources_[i]);
      slot->tts_values[i] = value.value;
      slot->tts_isnull[i] = value.isnull;
    }
    ExecStoreVirtualTuple(slot);
    slot->tts_tableOid = writer_.table.id;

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
      ExecClearTuple(slot);
    }
  }

  bool store_speculatively(TupleTableSlot* slot, List* arbiters, Item* item) {
    const uint32 token = SpeculativeInsertionLockAcquire(GetCurrentTransactionId());
    table_tuple_insert_speculative(relation_, slot, executor_->es_output_cid, 0, nullptr, token);
    bool has_conflict = false;
    List* rechecks = insert_index_entries(target_, slot, executor_, arbiters, has_conflict);
    has_conflict = has_conflict || (history_ != nullptr && history_->has(Key::of(*item)));
    table_tuple_complete_speculative(relation_, slot, token, !has_conflict);
    SpeculativeInsertionLockRelease(GetCurrentTransactionId());
    if (!has_conflict) ExecARInsertTriggers(executor_, target_, slot, rechecks, nullptr);
    return !has_conflict;
  }

  [[noreturn]] void report_conflict() const {
    const Table& table = writer_.table;
    const char* index = get_rel_name(table.code_key.index);
    ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
            errmsg("a new code conflicts with another row of table %s", table.name),
            errdetail("A unique index that holds column \"%s\" refused it.", table.code.name),
            index != nullptr ? errtableconstraint(relation_, index) : 0);
  }

  Writer& writer_;
  FormerCodes* history_ = nullptr;
  MemoryContext caller_;
  EState* executor_;
  ResultRelInfo* target_;
  Relation relation_;
  std::span<NullableDatum> values_;  // one for each field
  std::span<Source> sources_;        // one for each column
};

}  // namespace

Expr* ColumnExpressions::planned(Relation table, AttrNumber column, const Field* given) {
  if (columns_.empty())
    columns_ =
        in_context(context_, [&] { return allocate<std::array<Kept, 2>>(table->rd_att->natts); });
  Kept& kept = columns_[column - 1][given != nullptr ? 1 : 0];
  const Field field = given != nullptr ? *given : Field{};
  if (kept.planned != nullptr && kept.given == field) return kept.planned;

  const FormData_pg_attribute& attribute = *TupleDescAttr(table->rd_att, column - 1);
  Node* expression =
      given != nullptr ? given_value(attribute, field) : default_value(table, attribute);
  // The planner inlines and folds users' functions under the search path and role of the moment. So
  // an expression with a user's function or domain is planned again for each insert, as COPY does.
  List* relations = NIL;
  List* called = NIL;
  List* planned_away = NIL;  // domains, and functions that default arguments call
  bool has_row_security = false;
  extract_query_dependencies(expression, &relations, &called, &has_row_security);
  Expr* planned =
      expression_planner_with_deps(reinterpret_cast<Expr*>(expression), &relations, &planned_away);
  if (kept.planned == nullptr && called == NIL && planned_away == NIL) {
    void* copy = in_context(context_, [&] { return copyObjectImpl(planned); });
    kept = {field, static_cast<Expr*>(copy)};
  }
  return planned;
}

void insert_on_fast_path(Writer& writer, std::span<const Field> fields, Items items,
                         OnConflict on_conflict) {
  // Defaults, checks and triggers that read get a snapshot of their own, as in a statement.
  CommandCounterIncrement();
  PushActiveSnapshot(GetTransactionSnapshot());
  FastInsert insert(writer, fields);
  if (writer.traits.has_own_history && items[0]->origin != Item::Origin::alias)
    insert.check_history_here();
  if (on_conflict == OnConflict::raise) {
    insert.insert_all(items);
  } else {
    insert.insert_or_skip(items);
  }
  insert.finish();
  PopActiveSnapshot();
}

}  // namespace shortcode
