#include "pg/store/write/writer.h"

#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/store/table/triggers.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

List* checks_of_domain(Oid type) {
  if (get_typtype(type) != TYPTYPE_DOMAIN) return NIL;
  // The type cache keeps a pointer to this until the current memory context ends, so it cannot be
  // on the stack.
  auto& domain = make<DomainConstraintRef>();
  InitDomainConstraintRef(type, &domain, CurrentMemoryContext, false);
  List* checks = NIL;
  for (const auto* constraint : elements_of<DomainConstraintState>(domain.constraints))
    checks = lappend(checks, constraint->check_expr);
  return checks;
}

bool runs_volatile_code(Relation part, const Table& table) {
  List* expressions = NIL;
  if (const TupleConstr* constraints = part->rd_att->constr) {
    for (const ConstrCheck& check : std::span(constraints->check, constraints->num_check))
      expressions = lappend(expressions, stringToNode(check.ccbin));
  }
  // Defaults and domains are the parent's, and the code column is never left to its default.
  for (int i = 0; RelationGetRelid(part) == table.id && i < part->rd_att->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(part->rd_att, i);
    if (column->attisdropped) continue;
    expressions = list_concat(expressions, checks_of_domain(column->atttypid));
    if (column->attnum != table.code.number)
      expressions = lappend(expressions, build_column_default(part, column->attnum));
  }
  return contain_volatile_functions_not_nextval(reinterpret_cast<Node*>(expressions));
}

void note_trigger(const Trigger& trigger, std::string_view space, WriteTraits& traits) {
  const bool is_for_rows = TRIGGER_FOR_ROW(trigger.tgtype);
  const bool is_after_row = is_for_rows && TRIGGER_FOR_AFTER(trigger.tgtype);
  traits.needs_statement |= !is_after_row || trigger.tgnewtable != nullptr;
  traits.may_change_codes |= is_for_rows && !is_after_row;
  traits.has_deferrable_trigger |= trigger.tgdeferrable;
  if (!kHistoryTrigger.matches(trigger)) return;
  (trigger.tgargs[0] == space ? traits.has_own_history : traits.has_others_history) = true;
}

void note_index(Relation index, const Table& table, WriteTraits& traits) {
  const bool is_deferrable = !index->rd_index->indimmediate;
  traits.skips_freely &= !index->rd_index->indisexclusion;
  traits.has_deferrable_index |= is_deferrable;
  traits.has_deferrable_code_index |= is_deferrable && role_of(index, table) == IndexRole::code;
  traits.has_unfinished_index |= index->rd_index->indisunique && !index->rd_index->indisvalid;
}

void note_part(Relation part, const Table& table, WriteTraits& traits) {
  const bool has_rules = part->rd_rules != nullptr;
  traits.needs_statement |= has_rules || !is_heap(part);
  traits.may_change_codes |= has_rules;
  // Logical decoding cannot follow a speculative insertion into a table that it uses as a catalog.
  traits.takes_on_conflict &= !has_rules && !RelationIsUsedAsCatalogTable(part);
  traits.runs_volatile_code |= runs_volatile_code(part, table);
  // A generated column may repeat the code under a unique index of its own.
  traits.skips_freely &=
      part->rd_att->constr == nullptr || !part->rd_att->constr->has_generated_stored;

  const Trigger* guard = find_trigger(part, kGuardTrigger, table.space);
  traits.has_guard |= guard != nullptr;
  for (const Trigger& trigger : triggers_of(part)) {
    if (&trigger != guard && TRIGGER_FOR_INSERT(trigger.tgtype))
      note_trigger(trigger, table.space, traits);
  }
  for_each_index(part, [&](Relation index) { note_index(index, table, traits); });
}

bool has_default_url(const Table& table) {
  Relation relation = table_open(table.id, NoLock);
  const bool has_default = table.url && kind_of_default(relation, table.url) != Default::none;
  table_close(relation, NoLock);
  return has_default;
}

constexpr size_t kOwnFields = 3;  // the code, the URL and "reusable"

// Only reuse may make a row reusable, so other rows get an explicit false. If that is the column's
// default anyway, the column is left out, so that the caller needs no right on it.
bool sets_reusable(const Table& table, const Item& item) {
  return item.is_reusable ||
         (!table.reusable_defaults_to_false && !table.reuse_key.parts.empty() &&
          !item.row->value_of(table.reusable.number) && !is_generated(table.id, table.reusable));
}

}  // namespace

WriteTraits write_traits_of(const Table& table) {
  WriteTraits traits;
  traits.needs_statement = table.is_remote || table.has_row_security;
  // For ON CONFLICT, Citus locks a replicated shard exclusively, which deadlocks with plain
  // inserts.
  traits.takes_on_conflict = !table.has_foreign_parts && !table.citus.is_replicated;
  with_scratch_memory(
      [&] { for_each_part(table, [&](Relation part) { note_part(part, table, traits); }); });
  // The fast path leaves the guard out, and only the guard checks a URL that comes from a default.
  traits.needs_statement |= traits.has_guard && has_default_url(table);
  traits.skips_freely &= !traits.runs_volatile_code && !traits.has_others_history;
  return traits;
}

void Writer::insert(Items items, OnConflict on_conflict) {
  const auto fields = fields_of(*items[0]);
  // A value for a generated column is left to the statement, which refuses it in PostgreSQL's
  // words.
  const auto takes_value = [&](const Field& field) {
    return !bms_is_member(field.number, table.generated_columns);
  };
  if (takes_fast_path() && std::ranges::all_of(fields, takes_value)) {
    insert_on_fast_path(*this, fields, items, on_conflict);
  } else {
    insert_by_statement(*this, fields, items, on_conflict);
  }
  pfree(const_cast<Field*>(fields.data()));
}

OnConflict Writer::best_skip(const Item& item) const {
  if (!traits.takes_on_conflict) return OnConflict::raise;
  // Above READ COMMITTED, ON CONFLICT raises 40001 for a row that the snapshot does not show. That
  // error is right for a URL, but a code should just be drawn again.
  const bool statement_can_skip_codes =
      !IsolationUsesXactSnapshot() &&
      (!traits.has_deferrable_index || (!item.is_reusable && can_name_code_index()));
  if (statement_can_skip_codes || takes_fast_path()) return OnConflict::skip_code_or_url;
  return item.is_reusable && table.reuse_key.is_indexed() ? OnConflict::skip_url
                                                          : OnConflict::raise;
}

std::span<const Field> Writer::fields_of(const Item& item) const {
  const auto fields = allocate<Field>(kOwnFields + item.row->fields.size());
  auto next = fields.begin();
  *next++ = {table.code.number, table.code.type};
  if (item.has_url()) *next++ = {table.url.number, TEXTOID};
  if (sets_reusable(table, item)) *next++ = {table.reusable.number, BOOLOID};
  return {fields.begin(), std::ranges::copy(item.row->fields, next).out};
}

void Writer::fill_values(const Item& item, std::span<NullableDatum> values) const {
  auto next = values.begin();
  *next++ = present(text_of(item.code));
  if (item.has_url()) *next++ = present(text_of(item.url));
  if (sets_reusable(table, item)) *next++ = present(BoolGetDatum(item.is_reusable));
  std::copy_n(item.row->values, item.row->fields.size(), next);
}

}  // namespace shortcode
