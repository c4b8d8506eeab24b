// What an import tells the user about a file, and about rows, that it does not refuse.
#include "pg/import/import.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

const char* describe_column(const Sheet& sheet, size_t position) {
  const std::string_view key = sheet.key_of(position);
  return sheet.has_header() && !key.empty() ? psprintf("\"%s\"", excerpt(key))
                                            : psprintf("column %zu", position + 1);
}

void describe_plan(const Plan& plan) {
  StringInfo list = makeStringInfo();
  for (const auto& columns : {plan.codes, plan.second_links}) {
    for (const CodeSourceColumn& column : columns)
      append_item(list, psprintf("codes from %s", describe_column(plan.sheet, column.position)));
  }
  if (plan.url.position)
    append_item(list, psprintf("URLs from %s", describe_column(plan.sheet, *plan.url.position)));
  for (const FieldSource& field : plan.fields) {
    const char* source = field.position  ? describe_column(plan.sheet, *field.position)
                         : field.is_host ? "the host"
                                         : "its default in columns";
    append_item(list, psprintf("%s from %s", field.column.name, source));
  }
  ereport(NOTICE, errmsg("reading %s", list->data));
}

void mention_ignored(const Plan& plan) {
  StringInfo list = makeStringInfo();
  for (const size_t position : plan.ignored)
    append_item(list, describe_column(plan.sheet, position));
  if (list->len == 0) return;
  ereport(NOTICE, errmsg("ignoring %s%s", list->data[0] == '"' ? "the headers " : "", list->data),
          errhint("To store one, map it to a column with the argument columns."));
}

// A slug such as node.js/intro looks just like a host and a path.
void mention_hosts(const Plan& plan) {
  if (plan.codes.empty() || !plan.codes.front().has_hosts) return;
  const CodeSourceColumn& column = plan.codes.front();
  for (const CsvRow& row : plan.sheet.first_rows()) {
    const std::string_view cell = row.at(column.position);
    if (exports::form_of(cell) != exports::Form::host_and_path) continue;
    ereport(NOTICE,
            errmsg("reading \"%s\" as a host and the code \"%s\", and other rows likewise",
                   excerpt(cell), excerpt(column.cut(cell).code)),
            errhint("If the whole cell is the code, put a slash in front of each."));
    return;
  }
}

// A trigger may yet fill the scope in, so this is no error.
void mention_missing_scope(const Plan& plan, const Table& table) {
  const bool has_scope = !plan.fields.empty() && plan.fields[0].column.number == table.scope.number;
  if (!table.scope || has_scope || table.scope_may_be_null || table.scope_default != Default::none)
    return;
  const Mapping mapping{kHostKey, table.scope, "go.example"};
  ereport(
      WARNING, errcode(ERRCODE_WARNING),
      errmsg("nothing gives the rows a value for the scope column \"%s\"", table.scope.name),
      errhint(
          "Pass %s, with your own value for go.example. It is used where the file names no host.",
          write_columns_argument(plan.mappings, {&mapping, 1})));
}

bool is_same_value(const Column& column, const Field& field, NullableDatum given,
                   NullableDatum stored) {
  if (given.isnull || stored.isnull) return given.isnull == stored.isnull;
  // A time may not have its column's type and precision yet.
  const Datum value =
      field == column.field ? given.value : cast_time(given.value, field.type, column);
  TypeCacheEntry* type = lookup_type_cache(column.type, TYPECACHE_EQ_OPR_FINFO);
  if (!OidIsValid(type->eq_opr))
    return datum_image_eq(value, stored.value, type->typbyval, type->typlen);
  return DatumGetBool(
      FunctionCall2Coll(&type->eq_opr_finfo, column.collation, value, stored.value));
}

// Lists the columns in which the stored row differs from the file, among those that the caller may
// read.
const char* list_differences(Space& space, const Item& item) {
  const Table& table = space.table();
  const auto fields = item.row->fields;
  const auto columns = allocate<Column>(fields.size());
  auto next = columns.begin();
  for (const Field& field : fields) {
    if (field.number != table.scope.number && caller_may(table.id, field.number, ACL_SELECT))
      *next++ = column_at(table.id, field.number);
  }
  const std::span<const Column> compared(columns.begin(), next);
  if (compared.empty()) return nullptr;

  const char* list = nullptr;
  const Search search{Search::By::code, Key::of(item), Visibility::transaction, false};
  space.store.reader.read(search, compared, [&](RowValues stored) {
    for (const Column& column : compared) {
      const auto field = std::ranges::find(fields, column.number, &Field::number);
      if (is_same_value(column, *field, item.row->values[field - fields.begin()], stored(column)))
        continue;
      list = list == nullptr ? column.name : psprintf("%s, %s", list, column.name);
    }
  });
  return list;
}

}  // namespace

void announce(const Plan& plan, const Table& table, bool is_dry_run) {
  const bool has_guessed = !plan.sheet.has_header() && !plan.mappings.are_positions;
  if (is_dry_run || has_guessed) describe_plan(plan);
  mention_hosts(plan);
  mention_ignored(plan);
  mention_missing_scope(plan, table);
}

const char* remark_on(Space& space, const Item& item, const Source& source) {
  if (item.origin != Item::Origin::alias || item.state == Item::State::refused) return nullptr;
  const char* message = nullptr;
  const auto say = [&](const char* remark) {
    message = message == nullptr ? remark : psprintf("%s; %s", message, remark);
  };
  if (const char* columns =
          item.state == Item::State::exists ? list_differences(space, item) : nullptr)
    say(psprintf("the stored row has other values in %s, and was left as it is", columns));
  if (space.config.reserved.contains(item.code))
    say(psprintf("\"%s\" is a reserved word, kept because the link was live", excerpt(item.code)));
  if (exports::has_wildcard(item.code))
    say(psprintf("\"%s\" looks like a wildcard, but a code matches only its own text",
                 excerpt(item.code)));
  if (source.kept_host)
    say("the code seems to start with a host, which was kept because its column also holds bare "
        "slugs");
  return message;
}

}  // namespace shortcode
