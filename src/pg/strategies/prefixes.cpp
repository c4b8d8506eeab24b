#include "pg/strategies/prefixes.h"

#include "pg/store/rows/groups.h"
#include "pg/support/lock.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

std::string_view read_prefix(const Generator& generator, NullableDatum value) {
  const Column& column = generator.store.table.prefix;
  std::string_view text = value.isnull ? "" : call_type_output(column.type, value.value);
  while (column.type == BPCHAROID && text.ends_with(' ')) text.remove_suffix(1);

  const std::span<char> prefix = copy_of<char>(text.substr(0, Format::kMaxPrefixSize + 1));
  if (generator.config.format.make_prefix(prefix)) return {prefix.data(), prefix.size()};
  ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
          errmsg("column \"%s\" cannot start a code with %s", column.name,
                 value.isnull ? "NULL" : psprintf("\"%s\"", excerpt(text))),
          errdetail("The format of space \"%s\" needs 1 to %zu letters and digits there.",
                    generator.config.name, Format::kMaxPrefixSize));
}

}  // namespace

void require_prefix_is_possible(const Generator& generator) {
  if (!generator.config.format.has_prefix() || generator.strategy.takes_prefix) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("a format with a {column} is not supported with strategy \"%s\"",
                 generator.strategy.name),
          errhint("Use strategy \"random\", or write the prefix as fixed text."));
}

const Row& with_prefix(const Generator& generator, const Row& row) {
  const Table& table = generator.store.table;
  if (!table.prefix || !row.prefix.empty()) return row;

  Row& whole = make<Row>(with_value_for(table, row, table.prefix));
  whole.prefix = read_prefix(generator, value_in_row(table, whole, table.prefix));
  return whole;
}

void for_each_group_of_rivals(const Table& table, Items items, FunctionRef<void(Items)> visit) {
  for_each_scope(table, items, [&](Items in_scope) {
    for_each_group(
        in_scope, [](const Item& item) { return hash_of_text(item.row->prefix); },
        [](const Item& a, const Item& b) { return a.row->prefix == b.row->prefix; }, visit);
  });
}

}  // namespace shortcode
