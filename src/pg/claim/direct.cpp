#include "pg/claim/direct.h"

#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <executor/executor.h>
}

namespace shortcode {
namespace {

// Rows that go in together share their heap pages' locks and WAL records.
constexpr size_t kRowsAtOnce = 500;

struct Writer {
  const Table& table;
  const Layout& layout;
  const Row& row;
  Relation relation;
  ExprContext* context;
  std::span<ExprState*> defaults;

  [[nodiscard]] NullableDatum value_of(AttrNumber number, const Request& request) const {
    if (number == table.code.number) return {text_of(request.code), false};
    if (number == table.url.number && !request.url.empty()) return {text_of(request.url), false};
    if (number == table.expiry.number && !row.expires_at.isnull) return row.expires_at;
    if (const Const* constant = as_constant(layout.defaults[number - 1])) {
      return {constant->constvalue, constant->constisnull};
    }
    NullableDatum result{0, true};
    if (ExprState* state = defaults[number - 1]) {
      result.value = ExecEvalExpr(state, context, &result.isnull);
    }
    return result;
  }

  void fill(TupleTableSlot* slot, const Request& request) const {
    ExecClearTuple(slot);
    for (int i = 0; i < relation->rd_att->natts; ++i) {
      const NullableDatum datum = value_of(static_cast<AttrNumber>(i + 1), request);
      const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, i);
      if (datum.isnull && column->attnotnull) {
        ereport(
            ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
            errmsg("null value in column \"%s\" of relation \"%s\" violates not-null constraint",
                   NameStr(column->attname), RelationGetRelationName(relation)),
            errtablecol(relation, i + 1));
      }
      slot->tts_values[i] = datum.value;
      slot->tts_isnull[i] = datum.isnull;
    }
    ExecStoreVirtualTuple(slot);
  }

  void add_to_index(size_t position, std::span<TupleTableSlot*> slots) const {
    Relation index = index_open(layout.index_ids[position], RowExclusiveLock);
    IndexInfo* info = layout.indexes[position];
    std::array<Datum, INDEX_MAX_KEYS> values;
    std::array<bool, INDEX_MAX_KEYS> nulls;
    for (TupleTableSlot* slot : slots) {
      for (int key = 0; key < info->ii_NumIndexAttrs; ++key) {
        values[key] = slot_getattr(slot, info->ii_IndexAttrNumbers[key], &nulls[key]);
      }
      index_insert(index, values.data(), nulls.data(), &slot->tts_tid, relation,
                   info->ii_Unique ? UNIQUE_CHECK_YES : UNIQUE_CHECK_NO, false, info);
    }
    index_close(index, RowExclusiveLock);
  }

  void store(std::span<TupleTableSlot*> slots, Requests requests) const {
    for (size_t i = 0; i < slots.size(); ++i) {
      prefetch_ahead(requests, i);
      fill(slots[i], *requests[i]);
    }
    const CommandId command = GetCurrentCommandId(true);
    if (slots.size() == 1) {
      table_tuple_insert(relation, slots[0], command, 0, nullptr);
    } else {
      table_multi_insert(relation, slots.data(), static_cast<int>(slots.size()), command, 0,
                         nullptr);
    }
    for (size_t i = 0; i < layout.indexes.size(); ++i) add_to_index(i, slots);
  }
};

std::span<ExprState*> prepare_defaults(const Layout& layout) {
  const auto states = allocate<ExprState*>(layout.defaults.size());
  std::ranges::transform(layout.defaults, states.begin(), [](Expr* expression) {
    return as_constant(expression) != nullptr ? nullptr : ExecInitExpr(expression, nullptr);
  });
  return states;
}

}  // namespace

bool insert_directly(Space& space, const Row& row, Requests requests) {
  const Table& table = space.table;
  // Only an alias can be too long for a varchar, and it comes alone.
  if (!space.bare_layout || !row.fields.empty() || requests[0]->is_reusable ||
      std::ssize(requests[0]->code) > space.growth.max_length ||
      pg_class_aclcheck(table.id, GetUserId(), ACL_INSERT) != ACLCHECK_OK) {
    return false;
  }
  with_scratch_memory([&] {
    Relation relation = table_open(table.id, NoLock);
    const Writer writer{table,
                        *space.bare_layout,
                        row,
                        relation,
                        CreateStandaloneExprContext(),
                        prepare_defaults(*space.bare_layout)};
    const auto slots = allocate<TupleTableSlot*>(std::min(requests.size(), kRowsAtOnce));
    for (TupleTableSlot*& slot : slots) slot = MakeTupleTableSlot(relation->rd_att, &TTSOpsVirtual);

    MemoryContext scratch = MemoryContextSwitchTo(writer.context->ecxt_per_tuple_memory);
    for (Requests left = requests; !left.empty();) {
      CHECK_FOR_INTERRUPTS();
      const size_t count = std::min(left.size(), slots.size());
      writer.store(slots.first(count), left);
      left = left.subspan(count);
      ResetExprContext(writer.context);
    }
    MemoryContextSwitchTo(scratch);

    for (TupleTableSlot* slot : slots) ExecDropSingleTupleTableSlot(slot);
    FreeExprContext(writer.context, true);
    table_close(relation, NoLock);
  });
  CommandCounterIncrement();
  for (Request* request : requests) request->state = Request::State::settled;
  return true;
}

}  // namespace shortcode
