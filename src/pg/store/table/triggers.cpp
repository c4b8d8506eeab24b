#include "pg/store/table/triggers.h"

#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

struct CheckedRows {
  const Table& table;
  Items items;
  int trigger_depth;
  const CheckedRows* outer;
};

const CheckedRows* checked_rows = nullptr;

int trigger_depth() {
  return DatumGetInt32(DirectFunctionCall1(pg_trigger_depth, 0));
}

std::span<const Trigger> triggers_of(Relation relation) {
  const TriggerDesc* triggers = relation->trigdesc;
  if (triggers == nullptr) return {};
  return {triggers->triggers, static_cast<size_t>(triggers->numtriggers)};
}

}  // namespace

const Trigger* find_guard(Relation relation, std::string_view space) {
  if (relation->trigdesc == nullptr) return nullptr;
  const Oid function = find_own_function(kGuardFunction);
  for (const Trigger& trigger : triggers_of(relation)) {
    if (trigger.tgfoid == function && trigger.tgnargs == 1 && trigger.tgargs[0] == space)
      return &trigger;
  }
  return nullptr;
}

bool has_insert_trigger(Relation relation, const Table& table, bool (*is_such)(const Trigger&)) {
  const Trigger* guard = find_guard(relation, table.space);
  return std::ranges::any_of(triggers_of(relation), [&](const Trigger& trigger) {
    return &trigger != guard && TRIGGER_FOR_INSERT(trigger.tgtype) && is_such(trigger);
  });
}

void with_checked_rows(const Table& table, Items items, FunctionRef<void()> insert) {
  // Scratch memory also goes when an error ends the subtransaction, and the pass goes with it.
  with_scratch_memory([&] {
    auto& rows = make<CheckedRows>(table, items, trigger_depth() + 1, checked_rows);
    const auto withdraw = [](void* ended) {
      checked_rows = static_cast<CheckedRows*>(ended)->outer;
    };
    on_reset_of(CurrentMemoryContext, withdraw, &rows);
    checked_rows = &rows;
    insert();
  });
}

bool is_checked_row(std::string_view space, std::string_view code, std::string_view url) {
  const CheckedRows* rows = checked_rows;
  if (rows == nullptr || rows->table.space != space || rows->trigger_depth != trigger_depth())
    return false;
  const auto precedes = [&](auto a, auto b) { return rows->table.precedes(a, b); };
  const auto found = std::ranges::lower_bound(rows->items, code, precedes, &Item::code);
  return found != rows->items.end() && (*found)->code == code && (*found)->url == url;
}

}  // namespace shortcode
