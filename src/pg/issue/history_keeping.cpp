#include "pg/issue/history_keeping.h"

#include "pg/issue/trigger_events.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/store/write/former_codes.h"

namespace shortcode {
namespace {

// Nothing for no row, or for a row with no code.
std::optional<Key> key_of_event_row(const TriggerData& event, const Table& table, HeapTuple row) {
  const NullableDatum code = row == nullptr ? kNull : value_in_event(event, row, table.code);
  if (code.isnull || view_of(code.value).empty()) return std::nullopt;
  return Key{.code = view_of(code.value),
             .row = &row_of_scope(table, value_in_event(event, row, table.scope))};
}

// Compares with the index's own operator, because a collation can also ignore differences beyond
// ASCII case.
bool is_same_to_index(const Table& table, const Key& a, const Key& b) {
  KeyPart& part = table.code_key.part_for(KeyPart::Role::code);
  return DatumGetBool(FunctionCall2Coll(&part.equals, part.collation,
                                        value_of(table, part, a).value,
                                        value_of(table, part, b).value));
}

// The table is checked too, because another trigger may have renamed or deleted the row since this
// event.
void require_not_in_both(const TriggerData& event, const Store& store, const Key& key) {
  if (!is_in_history(store.reader, key) || !is_in_table(store.reader, key)) return;
  // The error names the code's index, so that callers treat it like any other clash.
  const char* index = get_rel_name(find_code_key(event.tg_relation, store.table).index);
  ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION), errmsg("%s", describe_former_code(key.code)),
          errhint("Choose another code. To free this one, delete its row from %s.",
                  store.history.table.name),
          index != nullptr ? errtableconstraint(event.tg_relation, index) : 0);
}

void admit(const TriggerData& event, const Store& store, FormerCodes& former_codes,
           const Key& key) {
  require_not_in_both(event, store, key);
  // Emptying or dropping a partition fires no trigger, so former codes of a vanished row may still
  // lead to this code. They are cut off, except while a dump loads, when they belong to this very
  // row.
  if (store.table.is_partitioned && !is_loading_a_dump(event) && is_in_table(store.reader, key))
    former_codes.redirect(key, kNoSuccessor);
}

void retire(const TriggerData& event, const Store& store, FormerCodes& former_codes, const Key& key,
            std::string_view moved_to) {
  former_codes.redirect(key, moved_to);
  // If the code is in the history already, it was issued again while the history was off. It has
  // then been printed for two rows, so it must lead to neither.
  is_in_history(store.reader, key) ? former_codes.forget_successor(key)
                                   : former_codes.add(key, moved_to);
  // A call within this very statement may have given the code away before it was in the history.
  require_not_in_both(event, store, key);
}

// Returns the code that a renamed row has now. Another trigger may have renamed or deleted the row
// again, and that later change reaches the history before this one.
std::string_view present_code(Store& store, const Key& renamed_to) {
  if (is_in_table(store.reader, renamed_to)) return renamed_to.code;
  const Search search{Search::By::code,
                      key_in_history(store.table, store.history.table, renamed_to),
                      Visibility::latest, true};
  std::optional<FoundRow> entry;
  store.history.as_owner([&] { entry = store.history_reader.find(search); });
  return entry ? entry->link.url : kNoSuccessor;
}

void note_change_of_row(const TriggerData& event, Store& store, FormerCodes& former_codes) {
  const Table& table = store.table;
  const bool is_insert = TRIGGER_FIRED_BY_INSERT(event.tg_event);
  const auto before = key_of_event_row(event, table, is_insert ? nullptr : event.tg_trigtuple);
  const auto after =
      key_of_event_row(event, table, is_insert ? event.tg_trigtuple : event.tg_newtuple);
  const bool stays_in_scope = before && after && have_same_scope(table, *before->row, *after->row);
  if (stays_in_scope ? before->code == after->code : !before && !after) return;

  require_sound(store.history);
  const std::string_view moved_to = stays_in_scope ? present_code(store, *after) : kNoSuccessor;
  if (stays_in_scope && is_same_to_index(table, *before, *after))
    return former_codes.redirect(*before, moved_to);

  // Only the row that had a code may take it back.
  if (stays_in_scope && is_in_history(store.reader, *after))
    former_codes.remove(*after, before->code);
  if (after) admit(event, store, former_codes, *after);
  if (before) retire(event, store, former_codes, *before, moved_to);
}

}  // namespace

void keep_history(const TriggerData& event) {
  if (is_being_restored(event)) return;
  Space& space = open_space_of_trigger(event, Access::read);
  Store& store = space.store;
  if (!store.history.is_wanted) return;
  FormerCodes former_codes(store.table, store.history, store.queries);
  if (TRIGGER_FIRED_FOR_ROW(event.tg_event)) return note_change_of_row(event, store, former_codes);

  // TRUNCATE frees the rows' codes, so a former code must not follow whoever takes one next.
  require_sound(store.history);
  former_codes.forget_successors();
}

const char* describe_former_code(std::string_view code) {
  return psprintf("code \"%s\" is taken: it is in the history of former codes", excerpt(code));
}

}  // namespace shortcode
