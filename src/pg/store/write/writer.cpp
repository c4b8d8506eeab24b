#include "pg/store/write/writer.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kOwnFields = 3;  // the code, the URL and "reusable"

// Only reuse may make a row reusable, so other rows get an explicit false. If that is the column's
// default anyway, the column is left out, so that the caller needs no right on it.
bool sets_reusable(const Table& table, const Item& item) {
  return item.is_reusable ||
         (!table.reusable_defaults_to_false && !table.reuse_key.parts.empty() &&
          !item.row->value_of(table.reusable.number) && !is_generated(table.id, table.reusable));
}

}  // namespace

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
