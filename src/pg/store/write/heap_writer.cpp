// The writer for tables that need no statement. It keeps a plan for each shape of row.
#include "pg/store/write/heap_insert.h"
#include "pg/store/table/indexes.h"
#include "pg/store/store.h"
#include "pg/store/table/triggers.h"

namespace shortcode {
namespace {

// Whether a clash could also break a constraint that is no arbiter, and so raise an error.
bool may_repeat_the_code(Relation table) {
  bool may = table->rd_att->constr != nullptr && table->rd_att->constr->has_generated_stored;
  for_each_index(table, [&](Relation index) { may |= index->rd_index->indisexclusion; });
  return may;
}

class HeapWriter final : public Writer {
 public:
  explicit HeapWriter(Store& store) : store_(store) {
    Relation relation = table_open(store.table.id, NoLock);
    // Logical decoding cannot follow a speculative insertion into such a table.
    can_skip_ = !RelationIsUsedAsCatalogTable(relation);
    skips_every_clash_ = can_skip_ && !may_repeat_the_code(relation);
    table_close(relation, NoLock);
  }

  void insert(Items items, Skip skip) override {
    // A statement's own snapshot, for the defaults, checks and triggers that read.
    CommandCounterIncrement();
    PushActiveSnapshot(GetTransactionSnapshot());
    if (const HeapInsertPlan* plan = plan_for(fields_of(store_.table, *items[0]))) {
      plan->access.check();
      insert_into_heap(store_.table, *plan, items, skip);
    } else {
      // The statement is refused too, in PostgreSQL's own words.
      make_query_writer(store_).insert(items, Skip::nothing);
    }
    PopActiveSnapshot();
  }

  [[nodiscard]] Skip best_skip(const Item& /*item*/) const override {
    return can_skip_ ? Skip::any_of_ours : Skip::nothing;
  }

  // Only a volatile default or check can do anything that a skipped row would leave behind.
  [[nodiscard]] bool skips_freely(const Item& item) override {
    const HeapInsertPlan* plan =
        skips_every_clash_ ? plan_for(fields_of(store_.table, item)) : nullptr;
    return plan != nullptr && !plan->needs_one_row_at_a_time;
  }

  [[nodiscard]] bool waits_for_codes() const override { return false; }

 private:
  // An outdated plan stays until the space goes, since a call further up may be running it.
  const HeapInsertPlan* plan_for(std::span<const Field> fields) {
    for (int i = 0; i < list_length(plans_); ++i) {
      const auto* plan = static_cast<HeapInsertPlan*>(list_nth(plans_, i));
      if (plan->is_valid() && std::ranges::equal(plan->fields, fields)) return plan;
    }
    if (list_length(plans_) >= kMaxKeptPlans) return plan_heap_insert(store_.table.id, fields);

    // In a context of its own, so that planning which fails leaves nothing with the space.
    MemoryContext own =
        AllocSetContextCreate(CurrentMemoryContext, "shortcode insert", ALLOCSET_SMALL_SIZES);
    HeapInsertPlan* plan =
        in_context(own, [&] { return plan_heap_insert(store_.table.id, fields); });
    if (plan == nullptr) return nullptr;
    MemoryContextSetParent(own, store_.context);
    plans_ = in_context(store_.context, [&] { return lappend(plans_, plan); });
    return plan;
  }

  Store& store_;
  List* plans_ = NIL;
  bool can_skip_;
  bool skips_every_clash_;
};

bool needs_a_statement(const Trigger& trigger) {
  return !TRIGGER_FOR_AFTER(trigger.tgtype) || !TRIGGER_FOR_ROW(trigger.tgtype) ||
         trigger.tgnewtable != nullptr;
}

}  // namespace

bool heap_insert_is_safe(const Table& table) {
  if (table.is_partitioned || table.is_remote || table.has_row_security) return false;
  Relation relation = table_open(table.id, NoLock);
  const bool is_safe = is_heap(relation) && relation->rd_rules == nullptr &&
                       !has_insert_trigger(relation, table, needs_a_statement);
  table_close(relation, NoLock);
  return is_safe;
}

Writer& make_heap_writer(Store& store) {
  return make<HeapWriter>(store);
}

}  // namespace shortcode
