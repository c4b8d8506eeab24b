#include "pg/issue/guard.h"

#include "pg/issue/trigger_events.h"
#include "pg/issue/validate.h"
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
  [[nodiscard]] NullableDatum value_of(const Column& column) const {
    return value_in_event(event_, tuple_, column);
  }

  // Returns nothing if the value is NULL, or if an UPDATE leaves it unchanged.
  [[nodiscard]] std::optional<std::string_view> new_text(const Column& column) const {
    const NullableDatum value = value_of(column);
    if (value.isnull) return std::nullopt;
    const NullableDatum old =
        is_update() ? value_in_event(event_, event_.tg_trigtuple, column) : kNull;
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
    Datum value = read_as(attribute->atttypid, attribute->atttypmod, text);
    bool is_null = false;
    tuple_ = heap_modify_tuple_by_cols(tuple_, columns, 1, &number, &value, &is_null);
  }

 private:
  const TriggerData& event_;
  HeapTuple tuple_;
};

std::string_view code_for(Space& space, const NewRow& row) {
  if (!space.strategy().has_early_codes) require_possible(EarlyCodes::guard, space);
  const Table& table = space.table();
  const Row* known = &row_of_scope(table, row.value_of(table.scope));
  if (table.prefix) known = &row_with(*known, table.prefix.field, row.value_of(table.prefix));
  return choose_early_code(space.generator, *known);
}

}  // namespace

HeapTuple guard_row(const TriggerData& event) {
  NewRow row(event);
  if (is_being_restored(event)) return row.tuple();
  // An UPDATE that only counts a click must not depend on the space being fit to make codes.
  Space& space = open_space_of_trigger(event, row.is_update() ? Access::read : Access::write);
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
