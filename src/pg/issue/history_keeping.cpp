// A code must never be both in a space's table and in its history. No index spans the two, so an
// AFTER trigger checks each new code, once its row is in the table's unique index. Whoever gave up
// that code has committed by then, or the index would still be waiting for them. So the trigger
// finds their entry at any isolation level, if it looks at the latest committed rows.
//
// The trigger refuses a former code with a unique violation that names the code's index. Our own
// calls therefore take it for an ordinary clash, but they need a subtransaction to survive it. The
// fast path avoids that for generated codes, by looking in the history itself once its rows are in
// the index. A call that has no subtransaction left relies on its probe, which looks in the table
// first and in the history second, the order in which a code moves. Such a call fails only if
// others insert and delete that very code between its probe and its insert.
//
// An entry's moved_to is the exact spelling of its row's present code, and every rename updates all
// the entries that led to the old code. So a lookup never follows more than one step, and since it
// reads the table and the history with one snapshot, it sees a rename in both or in neither.
//
// AFTER triggers fire at the end of their statement, and before then another trigger or a function
// may change the same rows again. Such a nested write reaches the history before the statement that
// called it. So no step trusts its event alone, and each looks at the table as it is now. For the
// same reason, a code that a nested write gives to a row may still have former codes leading to it,
// which belong to the row that had it before. Those are cut off first. That is also done for every
// new code in a partitioned table, because emptying or dropping a partition fires no trigger.
#include "pg/issue/triggers.h"
#include "pg/space/fitness.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

// Nothing for no row, or for a row with no code that a lookup could find.
std::optional<Key> key_of_event_row(const TriggerData& event, const Table& table, HeapTuple row) {
  const NullableDatum code = row == nullptr ? kNull : value_in_event(event, row, table.code);
  if (code.isnull || view_of(code.value).empty() || view_of(code.value).size() > kMaxCodeLength)
    return std::nullopt;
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

// The last transaction whose trigger has seen a row get a code.
TransactionId last_to_admit = InvalidTransactionId;

// Whether the transaction is still in its first writing statement, and its triggers have seen no
// row get a code. A deleted code then needs no search in the table: if the same statement gives
// that code to another row, that row's trigger fires later, and finds the code in the history.
bool has_only_deleted() {
  return GetCurrentCommandId(false) == FirstCommandId && last_to_admit != GetTopTransactionId();
}

// One change to a row, on its way into the history.
class Change {
 public:
  Change(const TriggerData& event, Space& space)
      : event_(event), space_(space), reader_(space.store.reader), history_(*reader_.history) {}

  // Returns the code that a renamed row has now.
  std::string_view present_code(const Key& renamed_to) {
    if (is_in_table(reader_, renamed_to)) return renamed_to.code;
    const auto entry = history_.find(renamed_to, Visibility::latest);
    return entry ? entry->moved_to : kNoSuccessor;
  }

  // Only the row that had a code may take it back.
  void take_back(const Key& key, std::string_view from) {
    if (!history_.has(key)) return;
    const auto entry = history_.find(key, Visibility::latest);
    if (entry && entry->moved_to != kNoSuccessor &&
        is_same_to_index(reader_.table, {.code = entry->moved_to}, {.code = from}))
      history_.remove(key);
  }

  void admit(const Key& key) {
    last_to_admit = GetTopTransactionId();
    if (history_.has(key) && is_in_table(reader_, key)) {
      if (!TRIGGER_FIRED_BY_INSERT(event_.tg_event) || !may_come_back(space_, key)) refuse(key);
      history_.remove(key);
    }
    // The former codes of the row that had this code must not pass to the new one.
    if (may_have_unrecorded_changes() && is_in_table(reader_, key))
      history_.redirect(key, kNoSuccessor);
  }

  void retire(const Key& key, std::string_view moved_to) {
    history_.redirect(key, moved_to);
    // An UPDATE that moves a row to another partition fires the triggers of a DELETE.
    const bool is_deletion = TRIGGER_FIRED_BY_DELETE(event_.tg_event) &&
                             !HeapTupleHeaderIndicatesMovedPartitions(event_.tg_trigtuple->t_data);
    const bool revokes = space_.config.history == HistoryRule::retire;
    // A call within this very statement may have given the code away before it was in the history.
    const bool is_in_use = !(is_deletion && has_only_deleted()) && is_in_table(reader_, key);
    if (is_in_use && is_deletion && revokes && is_in_table_as_inserted(reader_, key)) return;

    const auto entry = history_.has(key) ? history_.find(key, Visibility::latest) : std::nullopt;
    if (!entry) {
      history_.add({.key = key,
                    .moved_to = moved_to,
                    .is_own_deletion = is_deletion,
                    .is_revoked = revokes});
    } else if (entry->moved_to != kNoSuccessor) {
      // Two rows have had this code, and nothing tells their former codes apart any more.
      history_.redirect({.code = entry->moved_to, .row = key.row}, kNoSuccessor);
    }
    if (is_in_use) refuse(key);
  }

 private:
  // An outer statement that has the table open may have triggers yet to fire. A dump's former codes
  // belong to the dump's rows.
  [[nodiscard]] bool may_have_unrecorded_changes() const {
    if (is_row_of_a_dump(event_)) return false;
    return reader_.table.is_partitioned || event_.tg_relation->rd_refcnt > 1;
  }

  [[noreturn]] void refuse(const Key& key) {
    const auto entry = history_.find(key, Visibility::latest);
    const char* index = get_rel_name(find_code_key(event_.tg_relation, reader_.table).index);
    ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION), errmsg("%s", describe_former_code(key.code)),
            errhint("Choose another code. To free this one, the table's owner can run: %s",
                    history_.statement_to_free(entry.value_or(HistoryEntry{key, kNoSuccessor}))),
            index != nullptr ? errtableconstraint(event_.tg_relation, index) : 0);
  }

  const TriggerData& event_;
  Space& space_;
  Reader& reader_;
  FormerCodes& history_;
};

void require_usable_history(const Space& space) {
  require_history_is_possible(space);
  require_sound(space.store.history_table);
}

void note_change_of_row(const TriggerData& event, Space& space) {
  const Table& table = space.table();
  const bool is_insert = TRIGGER_FIRED_BY_INSERT(event.tg_event);
  const auto before = key_of_event_row(event, table, is_insert ? nullptr : event.tg_trigtuple);
  const auto after =
      key_of_event_row(event, table, is_insert ? event.tg_trigtuple : event.tg_newtuple);
  const bool stays_in_scope = before && after && have_same_scope(table, *before->row, *after->row);
  if (stays_in_scope ? before->code == after->code : !before && !after) return;

  require_usable_history(space);
  // Without the index, nothing would show that a code is in the table.
  if (after && !table.code_key.is_indexed()) require_code_index(event.tg_relation, table);
  Change change(event, space);
  const std::string_view moved_to = stays_in_scope ? change.present_code(*after) : kNoSuccessor;
  if (stays_in_scope && is_same_to_index(table, *before, *after))
    return space.store.reader.history->redirect(*before, moved_to);
  if (stays_in_scope) change.take_back(*after, before->code);
  if (after) change.admit(*after);
  if (before) change.retire(*before, moved_to);
}

}  // namespace

void keep_history(const TriggerData& event) {
  if (is_being_restored(event)) return;
  // The built-in table keeps its triggers when its space is on another table.
  if (RelationGetRelid(event.tg_relation) == built_in_table() && !is_on_table_of_its_space(event))
    return;
  Space& space = open_space_of_trigger(event, Access::read);
  if (!space.config.has_history()) return;
  if (TRIGGER_FIRED_FOR_ROW(event.tg_event)) return note_change_of_row(event, space);
  require_usable_history(space);
  space.store.reader.history->note_truncation();
}

bool may_come_back(Space& space, const Key& key) {
  if (space.config.history != HistoryRule::retire) return false;
  const auto entry = space.store.reader.history->find(key, Visibility::latest);
  return entry && entry->is_own_deletion;
}

const char* describe_former_code(std::string_view code) {
  return psprintf("code \"%s\" is taken: it is in the history of former codes", excerpt(code));
}

}  // namespace shortcode
