// Inserts with an INSERT statement.
#include "pg/store/table/triggers.h"
#include "pg/store/write/writer.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kRowsPerStatement = 10'000;

const char* write_arbiter(const Table& table, const UniqueKey& key) {
  const char* operands = nullptr;
  for (const KeyPart& part : key.parts) {
    const char* operand = write_operand(table, part);
    operands = operands == nullptr ? operand : psprintf("%s, %s", operands, operand);
  }
  return psprintf("(%s)", operands);
}

// One INSERT, of items that have the same shape.
class Statement {
 public:
  Statement(Writer& writer, std::span<const Field> fields, Items items, OnConflict on_conflict)
      : writer_(writer),
        table_(writer.table),
        fields_(fields),
        items_(items),
        on_conflict_(on_conflict) {}

  // `results` is the memory context for what a trigger has made of a code or a URL.
  void run(MemoryContext results) {
    // Rows come back in any order, so each is paired with its item by its code.
    const Items by_code = copy_of<Item*>(items_);
    const auto precedes = [&](auto a, auto b) { return table_.precedes(a, b); };
    std::ranges::sort(by_code, precedes, &Item::code);
    // Items in different scopes can have the same code. They could not be paired, so each goes in
    // alone.
    if (std::ranges::adjacent_find(by_code, std::not_fn(precedes), &Item::code) != by_code.end()) {
      return for_each_chunk(items_, 1, [&](Items one) {
        with_scratch_memory([&] { Statement(writer_, fields_, one, on_conflict_).run(results); });
      });
    }

    const auto pair_with_item = [&](std::span<const NullableDatum> row) {
      if (row[0].isnull) report_discarded();
      const std::string_view code = view_of(row[0].value);
      const auto found = is_single()
                             ? by_code.begin()
                             : std::ranges::lower_bound(by_code, code, precedes, &Item::code);
      const bool is_paired =
          is_single() || (found != by_code.end() && !precedes(code, (*found)->code));
      if (!is_paired || (*found)->is_done()) report_discarded();
      Item& item = **found;
      const std::string_view url = row[1].isnull ? item.url : view_of(row[1].value);
      item.state = Item::State::assigned;
      if (code == item.code && url == item.url) return;
      item.stored = in_context(results, [&] { return &make<Link>(copy_of(code), copy_of(url)); });
    };
    uint64_t inserted = 0;
    const auto execute = [&] {
      inserted = writer_.queries.run(write(), parameters(), pair_with_item);
    };
    if (writer_.traits.has_guard) {
      with_checked_rows(table_, by_code, execute);
    } else {
      execute();
    }
    if (inserted == items_.size()) {
      for (Item* item : items_) item->state = Item::State::assigned;
    } else if (!skips()) {
      report_discarded();
    }
  }

 private:
  [[nodiscard]] bool is_single() const { return items_.size() == 1; }
  [[nodiscard]] bool skips() const { return on_conflict_ != OnConflict::raise; }

  // Returns a parameter for each field: the value of a single item, or an array of all the items'
  // values.
  [[nodiscard]] std::span<const Parameter> parameters() const {
    const size_t width = fields_.size();
    const auto rows = allocate<NullableDatum>(items_.size() * width);
    for (size_t i = 0; i < items_.size(); ++i)
      writer_.fill_values(*items_[i], rows.subspan(i * width, width));
    const auto parameters = allocate<Parameter>(width);
    for (size_t column = 0; column < width; ++column) {
      const Oid type = fields_[column].type;
      parameters[column] = {type, rows[column]};
      if (is_single()) continue;
      ArrayBuildState* array = initArrayResult(type, CurrentMemoryContext, false);
      for (size_t i = column; i < rows.size(); i += width) {
        accumArrayResult(array, rows[i].value, rows[i].isnull, type, CurrentMemoryContext);
      }
      parameters[column] = {get_array_type(type),
                            present(makeArrayResult(array, CurrentMemoryContext))};
    }
    return parameters;
  }

  [[nodiscard]] const char* write_on_conflict() const {
    if (!skips()) return "";
    if (on_conflict_ == OnConflict::skip_url) {
      return psprintf(" ON CONFLICT %s WHERE reusable DO NOTHING",
                      write_arbiter(table_, table_.reuse_key));
    }
    // Naming the index lets a violation of one of the user's own indexes come out at once. But row
    // security would then demand that the caller can read the new row.
    const bool names_index = writer_.traits.has_deferrable_index ||
                             (writer_.can_name_code_index() && !items_[0]->is_reusable &&
                              !table_.has_row_security && !writer_.traits.has_unfinished_index);
    return psprintf(" ON CONFLICT %s DO NOTHING",
                    names_index ? write_arbiter(table_, table_.code_key) : "");
  }

  [[nodiscard]] const char* write_returning() const {
    // With no RETURNING, Citus would store a batch by COPY, whose errors lose their SQLSTATE.
    const bool may_change_rows = writer_.traits.may_change_codes || table_.is_remote;
    if (!may_change_rows && (is_single() || !skips())) return "";
    const bool returns_url = may_change_rows && items_[0]->wants_stored_url &&
                             items_[0]->has_url() &&
                             caller_may(table_.id, table_.url.number, ACL_SELECT);
    return psprintf(" RETURNING %s::pg_catalog.text, %s::pg_catalog.text", table_.code.quoted(),
                    returns_url ? table_.url.quoted() : "NULL");
  }

  [[nodiscard]] const char* write() const {
    StringInfoData columns;
    StringInfoData values;
    initStringInfo(&columns);
    initStringInfo(&values);
    for (size_t i = 0; i < fields_.size(); ++i) {
      const char* separator = i == 0 ? "" : ", ";
      appendStringInfo(&columns, "%s%s", separator,
                       quote_identifier(get_attname(table_.id, fields_[i].number, false)));
      appendStringInfo(&values, is_single() ? "%s$%zu" : "%spg_catalog.unnest($%zu)", separator,
                       i + 1);
    }
    // Citus sends VALUES straight to a shard, but stages the rows of a SELECT in files.
    const char* source = psprintf(is_single() ? "VALUES (%s)" : "SELECT %s", values.data);
    const char* insert = psprintf("INSERT INTO %s (%s) %s%s%s", table_.name, columns.data, source,
                                  write_on_conflict(), write_returning());
    // Citus counts the rows that it staged, skipped ones too, so a SELECT must do the counting.
    const bool is_miscounted = table_.citus.is_managed && !is_single() && skips();
    return is_miscounted ? psprintf("WITH stored AS (%s) TABLE stored", insert) : insert;
  }

  [[noreturn]] void report_discarded() const {
    ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
            errmsg("a trigger or rule on table %s discarded the new row or its code", table_.name));
  }

  Writer& writer_;
  const Table& table_;
  std::span<const Field> fields_;
  Items items_;
  OnConflict on_conflict_;
};

bool needs_one_row_at_a_time(const Writer& writer, std::span<const Field> fields,
                             OnConflict on_conflict) {
  const auto has_no_array = [](const Field& field) {
    return !OidIsValid(get_array_type(field.type));
  };
  // A batch that skips needs RETURNING, for which row security demands the right to read new rows.
  return writer.traits.may_change_codes || std::ranges::any_of(fields, has_no_array) ||
         (writer.table.has_row_security && on_conflict != OnConflict::raise);
}

}  // namespace

void insert_by_statement(Writer& writer, std::span<const Field> fields, Items items,
                         OnConflict on_conflict) {
  const size_t most = items.size() == 1 || needs_one_row_at_a_time(writer, fields, on_conflict)
                          ? 1
                          : kRowsPerStatement;
  MemoryContext caller = CurrentMemoryContext;
  while (!items.empty()) {
    CHECK_FOR_INTERRUPTS();
    size_t count = 0;
    for (size_t bytes = 0; count < std::min(items.size(), most) && bytes < kBytesAtOnce; ++count)
      bytes += items[count]->url.size() + items[count]->row->bytes;
    with_scratch_memory(
        [&] { Statement(writer, fields, items.first(count), on_conflict).run(caller); });
    items = items.subspan(count);
  }
}

}  // namespace shortcode
