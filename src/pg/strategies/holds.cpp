#include "pg/strategies/holds.h"

namespace shortcode {
namespace {

struct LatestHold {
  CodeColumn column;
  std::optional<Lock> lock;
};

List* latest_holds = NIL;  // of this transaction

std::optional<Lock>& latest_hold_for(CodeColumn column) {
  for (LatestHold* hold : elements_of<LatestHold>(latest_holds)) {
    if (hold->column == column) return hold->lock;
  }
  const auto forget = [](void*) { latest_holds = NIL; };
  on_reset_of(TopTransactionContext, forget, nullptr);
  latest_holds = in_context(TopTransactionContext, [&] {
    return lappend(latest_holds, &make<LatestHold>(column, std::nullopt));
  });
  return static_cast<LatestHold*>(llast(latest_holds))->lock;
}

}  // namespace

Lock hold_on(const Table& table, const Item& item) {
  CodeBuffer buffer;
  const uint32_t code = hash_of_text(table.heeds_case ? item.code : fold_code(item.code, buffer));
  return {Lock::Purpose::hold, code ^ murmurhash32(table.id + hash_of_scope(table, *item.row))};
}

bool try_to_hold(const Table& table, const Item& item) {
  std::optional<Lock>& latest = latest_hold_for({table.id, table.code.number});
  const Lock wanted = hold_on(table, item);

  // The transaction owns the lock, because only the owner can release it, and a later statement may
  // have to.
  ResourceOwner statement = std::exchange(CurrentResourceOwner, TopTransactionResourceOwner);
  if (latest) std::exchange(latest, std::nullopt)->release();
  if (wanted.try_to_acquire()) latest = wanted;
  CurrentResourceOwner = statement;
  return latest.has_value();
}

}  // namespace shortcode
