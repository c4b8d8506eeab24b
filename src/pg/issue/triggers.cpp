#include "pg/issue/triggers.h"

#include "pg/issue/issue.h"
#include "pg/space/fitness.h"
#include "pg/space/objects.h"
#include "pg/space/stored.h"
#include "pg/strategies/candidates.h"
#include "pg/support/input.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

// The changed table, and then those above it. A partition that is being detached still has its
// parent's triggers and may still be given rows, but get_partition_ancestors would leave it out.
List* lineage_of(const TriggerData& event) {
  List* tables = lappend_oid(NIL, RelationGetRelid(event.tg_relation));
  while (get_rel_relispartition(llast_oid(tables)))
    tables = lappend_oid(tables, get_partition_parent(llast_oid(tables), true));
  return tables;
}

bool is_event_of(Oid table, const TriggerData& event) {
  return list_member_oid(lineage_of(event), table) ||
         table_of_shard(RelationGetRelid(event.tg_relation)) == table;
}

[[noreturn]] void report_stray(const TriggerData& event, bool has_space) {
  const Trigger& trigger = *event.tg_trigger;
  const Oid changed = RelationGetRelid(event.tg_relation);
  const Oid table = trigger.tgisclone ? llast_oid(lineage_of(event)) : changed;
  ereport(ERROR,
          errcode(has_space ? ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE : ERRCODE_UNDEFINED_OBJECT),
          errmsg("trigger \"%s\" guards space \"%s\", which %s", trigger.tgname,
                 excerpt(trigger.tgargs[0]), has_space ? "is on another table" : "does not exist"),
          errhint("%s", advice_on({table, trigger.tgname, trigger.tgargs[0]})));
}

// The row that a trigger is given, which may be a partition's.
class NewRow {
 public:
  explicit NewRow(const TriggerData& event)
      : event_(event), tuple_(is_update() ? event.tg_newtuple : event.tg_trigtuple) {}

  [[nodiscard]] bool is_update() const { return TRIGGER_FIRED_BY_UPDATE(event_.tg_event); }
  [[nodiscard]] HeapTuple tuple() const { return tuple_; }
  [[nodiscard]] NullableDatum value_of(const Column& column) const {
    return value_in_event(event_, tuple_, column);
  }

  [[nodiscard]] NullableDatum old_value_of(const Column& column) const {
    return is_update() ? value_in_event(event_, event_.tg_trigtuple, column) : kNull;
  }

  // Returns nothing if the value is NULL, or if an UPDATE leaves it unchanged.
  [[nodiscard]] std::optional<std::string_view> new_text(const Column& column) const {
    const NullableDatum value = value_of(column);
    if (value.isnull) return std::nullopt;
    const NullableDatum old = old_value_of(column);
    if (!old.isnull &&
        (old.value == value.value || datum_image_eq(old.value, value.value, false, -1))) {
      return std::nullopt;
    }
    return view_of(value.value);
  }

  // The text goes through the type's input function, so that a domain's checks apply.
  void set(const Column& column, std::string_view text) {
    TupleDesc columns = event_.tg_relation->rd_att;
    int number = number_in_event(event_, column);
    const FormData_pg_attribute* attribute = TupleDescAttr(columns, number - 1);
    Datum value = call_type_input(attribute->atttypid, attribute->atttypmod, text);
    bool is_null = false;
    tuple_ = heap_modify_tuple_by_cols(tuple_, columns, 1, &number, &value, &is_null);
  }

 private:
  const TriggerData& event_;
  HeapTuple tuple_;
};

std::string_view code_for(Space& space, const NewRow& row) {
  if (!space.strategy().has_early_codes) {
    ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
            errmsg("the guard of space \"%s\" cannot fill in a code", space.config.name),
            errdetail("Strategy \"%s\" makes codes from URLs.", space.strategy().name),
            errhint("Use insert_link or shortcode.insert_row."));
  }
  const Table& table = space.table();
  const Row* known = &row_of_scope(table, row.value_of(table.scope));
  if (table.prefix) known = &row_with(*known, table.prefix.field, row.value_of(table.prefix));
  return choose_early_code(space.generator, *known);
}

// An ORM that has not read the code back saves the row again with none.
void require_code_is_kept(const Space& space, const NewRow& row) {
  const Column& code = space.table().code;
  const bool needs_code = space.table().url || !space.config.takes_aliases;
  if (!needs_code || !row.value_of(code).isnull || row.old_value_of(code).isnull) return;
  ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
          errmsg("an UPDATE cannot erase the code in column \"%s\" of table %s", code.name,
                 space.table().name),
          errhint("Read the code back after the INSERT, so that saving the row again keeps it."));
}

// A row that reuse would pass over must leave the URL's place in the reuse index to another row.
bool stops_being_reusable(const Table& table, const NewRow& row, bool has_new_url) {
  if (!row.is_update() || table.reuse_key.parts.empty() || is_generated(table.id, table.reusable))
    return false;
  const NullableDatum reusable = row.value_of(table.reusable);
  if (reusable.isnull || !DatumGetBool(reusable.value)) return false;
  // A generated column has no new value yet.
  const Status status = status_of_row(table, [&](const Column& column) {
    if (!is_generated(table.id, column)) return row.value_of(column);
    const auto rule = std::ranges::find(table.live_when, column.number,
                                        [](const Requirement& each) { return each.column.number; });
    return rule == table.live_when.end() ? kNull : rule->values[0];
  });
  return has_new_url || status != Status::live;
}

// An import may have kept codes that the guard would refuse.
bool is_dumped_row_with_code(const TriggerData& event, const NewRow& row) {
  if (!is_row_of_a_dump(event)) return false;
  if (is_being_restored(event)) return true;
  const NullableDatum code = row.value_of(open_space_of_trigger(event, Access::read).table().code);
  return !code.isnull && !view_of(code.value).empty();
}

}  // namespace

bool is_on_table_of_its_space(const TriggerData& event) {
  const char* name = event.tg_trigger->tgargs[0];
  const Space* cached = find_cached(name);
  if (cached != nullptr && cached->table().has_part(RelationGetRelid(event.tg_relation)))
    return true;
  const auto stored = try_find_space(name);
  return stored && is_event_of(stored->code_column.table, event);
}

Space& open_space_of_trigger(const TriggerData& event, Access access) {
  const char* name = event.tg_trigger->tgargs[0];
  if (find_cached(name) == nullptr && !try_find_space(name)) report_stray(event, false);
  // Anyone may attach our trigger function to a table of their own, and name any space.
  Space& space = open_space_if(name, access, [&](const Space& opened) {
    const Table& table = opened.table();
    const Oid changed = RelationGetRelid(event.tg_relation);
    if (!table.has_part(changed) && !table.has_part(table_of_shard(changed)) &&
        !is_event_of(table.id, event))
      report_stray(event, true);
  });
  // Citus takes a guarded table over if the table gets a foreign key to a reference table. The
  // guard cannot work there, so the write is refused.
  if (space.table().citus.is_managed) require_possible(EarlyCodes::guard, space);
  return space;
}

bool is_row_of_a_dump(const TriggerData& event) {
  return TRIGGER_FIRED_BY_INSERT(event.tg_event) &&
         is_loading_a_dump(RelationGetRelid(event.tg_relation));
}

// pg_restore --jobs may create a partitioned table's triggers before it loads a partition. It
// always creates the partition's indexes after its rows. The built-in table has its triggers from
// the start of a restore.
bool is_being_restored(const TriggerData& event) {
  Relation table = event.tg_relation;
  if (!is_row_of_a_dump(event)) return false;
  return RelationGetRelid(table) == built_in_table() ||
         (table->rd_rel->relispartition && table->rd_rel->relkind == RELKIND_RELATION &&
          RelationGetIndexList(table) == NIL);
}

AttrNumber number_in_event(const TriggerData& event, const Column& column) {
  return event.tg_relation->rd_rel->relispartition
             ? column.number_in(RelationGetRelid(event.tg_relation))
             : column.number;
}

NullableDatum value_in_event(const TriggerData& event, HeapTuple row, const Column& column) {
  if (!column) return kNull;
  NullableDatum datum = kNull;
  datum.value =
      heap_getattr(row, number_in_event(event, column), event.tg_relation->rd_att, &datum.isnull);
  return datum;
}

HeapTuple guard_row(const TriggerData& event) {
  NewRow row(event);
  if (is_dumped_row_with_code(event, row)) return row.tuple();
  // An UPDATE that only counts a click must not depend on the space being fit to make codes.
  Space& space = open_space_of_trigger(event, row.is_update() ? Access::read : Access::write);
  const Table& table = space.table();
  if (!space.config.settings.is_none("url_column")) require_url_column(space);
  const auto code = row.new_text(table.code);
  const auto url = row.new_text(table.url);
  if (code && !row.is_update() && is_checked_row(table.space, *code, url.value_or("")))
    return row.tuple();

  require_code_is_kept(space, row);
  if (url) {
    const std::string_view trimmed = check_url(*url, space.config.schemes);
    if (trimmed.size() < url->size()) row.set(table.url, trimmed);
  }
  if (stops_being_reusable(table, row, url.has_value())) row.set(table.reusable, "false");
  if (!row.is_update() && code.value_or("").empty()) {
    row.set(table.code, code_for(space, row));
  } else if (code) {
    check_alias(space, *code);
  }
  return row.tuple();
}

}  // namespace shortcode
