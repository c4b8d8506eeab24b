#include "pg/store/write/writer.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kOwnFields = 3;

// Only reuse may make a row reusable. Where the default agrees, the column is left out, so that a
// role needs no right on it.
bool sets_reusable(const Table& table, const Item& item) {
  return item.is_reusable ||
         (!table.reusable_defaults_to_false && !table.reuse_key.parts.empty() &&
          !item.row->value_of(table.reusable.number) && !is_generated(table.id, table.reusable));
}

}  // namespace

bool have_same_shape(const Item& a, const Item& b) {
  return a.is_reusable == b.is_reusable && a.has_url() == b.has_url() &&
         (a.row == b.row || std::ranges::equal(a.row->fields, b.row->fields));
}

void for_each_shape(Items items, FunctionRef<void(Items)> visit) {
  while (!items.empty()) {
    CHECK_FOR_INTERRUPTS();
    const Item& first = *items[0];
    const Items alike =
        gather(items, [&](const Item& item) { return have_same_shape(item, first); });
    visit(alike);
    items = items.subspan(alike.size());
  }
}

std::span<const Field> fields_of(const Table& table, const Item& item) {
  const auto fields = allocate<Field>(kOwnFields + item.row->fields.size());
  auto next = fields.begin();
  *next++ = {table.code.number, table.code.type};
  if (item.has_url()) *next++ = {table.url.number, TEXTOID};
  if (sets_reusable(table, item)) *next++ = {table.reusable.number, BOOLOID};
  return {fields.begin(), std::ranges::copy(item.row->fields, next).out};
}

void fill_values(const Table& table, const Item& item, std::span<NullableDatum> values) {
  auto next = values.begin();
  *next++ = present(text_of(item.code));
  if (item.has_url()) *next++ = present(text_of(item.url));
  if (sets_reusable(table, item)) *next++ = present(BoolGetDatum(item.is_reusable));
  std::copy_n(item.row->values, item.row->fields.size(), next);
}

}  // namespace shortcode
