#include "pg/issue/guard.h"

#include "pg/issue/validate.h"
#include "pg/space/cache.h"
#include "pg/space/fitness.h"
#include "pg/strategies/candidates.h"
#include "pg/support/input.h"

namespace shortcode {
namespace {

// The row that a trigger is given, which may be a partition's.
class NewRow {
 public:
  explicit NewRow(const TriggerData& event)
      : event_(event), tuple_(is_update() ? event.tg_newtuple : event.tg_trigtuple) {}

  [[nodiscard]] bool is_update() const { return TRIGGER_FIRED_BY_UPDATE(event_.tg_event); }
  [[nodiscard]] HeapTuple tuple() const { return tuple_; }
  [[nodiscard]] NullableDatum value_of(const Column& column) const { return read(tuple_, column); }

  // Nothing for a NULL, or for what an UPDATE leaves alone.
  [[nodiscard]] std::optional<std::string_view> new_text(const Column& column) const {
    const NullableDatum value = column ? value_of(column) : kNull;
    if (value.isnull) return std::nullopt;
    const NullableDatum old = is_update() ? read(event_.tg_trigtuple, column) : kNull;
    if (!old.isnull &&
        (old.value == value.value || datum_image_eq(old.value, value.value, false, -1))) {
      return std::nullopt;
    }
    return view_of(value.value);
  }

  // Through the type's input function, so that a domain has its say.
  void set(const Column& column, std::string_view text) {
    TupleDesc columns = event_.tg_relation->rd_att;
    int number = number_of(column);
    const FormData_pg_attribute* attribute = TupleDescAttr(columns, number - 1);
    Datum value = read_as(attribute->atttypid, attribute->atttypmod, text);
    bool is_null = false;
    tuple_ = heap_modify_tuple_by_cols(tuple_, columns, 1, &number, &value, &is_null);
  }

 private:
  [[nodiscard]] AttrNumber number_of(const Column& column) const {
    return event_.tg_relation->rd_rel->relispartition
               ? column.number_in(RelationGetRelid(event_.tg_relation))
               : column.number;
  }

  NullableDatum read(HeapTuple tuple, const Column& column) const {
    NullableDatum datum = kNull;
    datum.value = heap_getattr(tuple, number_of(column), event_.tg_relation->rd_att, &datum.isnull);
    return datum;
  }

  const TriggerData& event_;
  HeapTuple tuple_;
};

void name_the_trigger(void* trigger) {
  errcontext("trigger \"%s\", which can be dropped if its space is gone",
             static_cast<Trigger*>(trigger)->tgname);
}

// Anyone may put the function on a table of their own, and name any space.
Space& open_guarded_space(const TriggerData& event, Access access) {
  ErrorContextCallback context{error_context_stack, name_the_trigger, event.tg_trigger};
  error_context_stack = &context;
  Space& space = open_space_if(event.tg_trigger->tgargs[0], access, [&](const Space& opened) {
    const Table& table = opened.table();
    const Oid guarded = RelationGetRelid(event.tg_relation);
    if (table.has_part(guarded) || table.has_part(table_of_shard(guarded))) return;
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("trigger \"%s\" guards space \"%s\", which is on another table",
                   event.tg_trigger->tgname, table.space),
            errhint("Drop the trigger, or define a space on this table."));
  });
  error_context_stack = context.previous;
  // A foreign key to a reference table makes Citus take a table over, triggers and all.
  if (space.table().citus.is_managed) require_possible(EarlyCodes::guard, space);
  return space;
}

std::string_view code_for(Space& space, const NewRow& row) {
  if (!space.strategy().has_early_codes) require_possible(EarlyCodes::guard, space);
  const Column& scope = space.table().scope;
  return choose_early_code(
      space.generator, scope ? row_of({scope.number, scope.type}, row.value_of(scope)) : kEmptyRow);
}

// pg_restore --jobs may create a partitioned table's triggers before it loads a partition, whose
// rows must then load as they were. It always creates the partition's indexes after its rows, and
// it turns check_function_bodies off. Only an owner, who could disable the guard, is believed.
bool is_being_restored(Relation table) {
  return !check_function_bodies && table->rd_rel->relispartition &&
         table->rd_rel->relkind == RELKIND_RELATION && RelationGetIndexList(table) == NIL &&
         object_ownercheck(RelationRelationId, RelationGetRelid(table), GetUserId());
}

}  // namespace

HeapTuple guard_row(const TriggerData& event) {
  NewRow row(event);
  if (is_being_restored(event.tg_relation)) return row.tuple();
  // An UPDATE that only counts a click must not depend on the space being fit to make codes.
  Space& space = open_guarded_space(event, row.is_update() ? Access::read : Access::write);
  const Table& table = space.table();
  if (!space.config.settings.is_none("url_column")) require_url_column(space);
  const auto code = row.new_text(table.code);
  const auto url = row.new_text(table.url);
  if (code && is_checked_row(table.space, *code, url.value_or(""))) return row.tuple();

  if (url) {
    const std::string_view trimmed = check_url(*url, space.config.schemes);
    if (trimmed.size() < url->size()) row.set(table.url, trimmed);
  }
  if (!row.is_update() && code.value_or("").empty()) {
    row.set(table.code, code_for(space, row));
  } else if (code) {
    check_alias(space, *code);
  }
  return row.tuple();
}

}  // namespace shortcode
