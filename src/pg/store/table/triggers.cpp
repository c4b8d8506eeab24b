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

}  // namespace

void report_misuse_of_trigger() {
  ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
          errmsg("this function can only be called by the trigger that shortcode makes for it"));
}

const TriggerData& event_of(FunctionCallInfo fcinfo) {
  if (!CALLED_AS_TRIGGER(fcinfo)) report_misuse_of_trigger();
  return *reinterpret_cast<TriggerData*>(fcinfo->context);
}

const TriggerData& new_row_event_of(FunctionCallInfo fcinfo) {
  const TriggerData& event = event_of(fcinfo);
  const TriggerEvent kind = event.tg_event;
  if (!TRIGGER_FIRED_BEFORE(kind) || !TRIGGER_FIRED_FOR_ROW(kind) || TRIGGER_FIRED_BY_DELETE(kind))
    report_misuse_of_trigger();
  return event;
}

bool OwnTrigger::matches(const Trigger& trigger) const {
  return trigger.tgnargs == 1 && (TRIGGER_FOR_ROW(trigger.tgtype) != 0) == is_for_rows &&
         is_own_function(trigger.tgfoid, function);
}

const Trigger* find_trigger(Relation relation, const OwnTrigger& kind, std::string_view space) {
  for (const Trigger& trigger : triggers_of(relation)) {
    if (kind.matches(trigger) && trigger.tgargs[0] == space) return &trigger;
  }
  return nullptr;
}

// Every dump sets these GUCs. The first alone would not do, because people turn it off to
// create functions. We trust the signs only from the table's owner, who could disable our triggers
// anyway.
bool is_loading_a_dump(Oid table) {
  return !check_function_bodies && (!row_security || *namespace_search_path == '\0') &&
         object_ownercheck(RelationRelationId, table, GetUserId());
}

void with_checked_rows(const Table& table, Items items, FunctionRef<void()> insert) {
  // An abort deletes the scratch memory, and so also clears the guard's bypass.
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
