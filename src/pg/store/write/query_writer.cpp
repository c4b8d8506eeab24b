// Inserts with an INSERT statement, for tables whose triggers, rules, policies or partitions need
// one.
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/store/store.h"
#include "pg/store/table/triggers.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// What the table and its partitions mean for a statement.
struct Traits {
  bool may_change_codes = false;  // so only a statement of one row can tell which row got which
  bool has_guard = false;
  bool takes_on_conflict = true;
  bool has_deferrable_index = false;
  bool has_deferrable_code_index = false;
  bool has_unfinished_index = false;  // which ON CONFLICT (columns) would not take as its arbiter
};

Traits traits_of(const Table& table) {
  Traits traits;
  // For that clause Citus locks a replicated shard exclusively, which deadlocks with plain inserts.
  traits.takes_on_conflict = !table.has_foreign_parts && !table.citus.is_replicated;
  for_each_part(table, [&](Relation part) {
    const bool has_rules = part->rd_rules != nullptr;
    traits.may_change_codes |=
        has_rules || has_insert_trigger(part, table, [](const Trigger& trigger) {
          return TRIGGER_FOR_BEFORE(trigger.tgtype) && TRIGGER_FOR_ROW(trigger.tgtype);
        });
    traits.has_guard |= find_guard(part, table.space) != nullptr;
    traits.takes_on_conflict &= !has_rules && !RelationIsUsedAsCatalogTable(part);
    for_each_index(part, [&](Relation index) {
      const bool is_deferrable = !index->rd_index->indimmediate;
      traits.has_deferrable_index |= is_deferrable;
      traits.has_deferrable_code_index |= is_deferrable && role_of(index, table) == IndexRole::code;
      traits.has_unfinished_index |= index->rd_index->indisunique && !index->rd_index->indisvalid;
    });
  });
  return traits;
}

const char* write_arbiter(const Table& table, const UniqueKey& key) {
  const char* operands = nullptr;
  for (const KeyPart& part : key.parts) {
    const char* operand = write_operand(table, part);
    operands = operands == nullptr ? operand : psprintf("%s, %s", operands, operand);
  }
  return psprintf("(%s)", operands);
}

// One parameter for each field: the value of a single item, or an array of all their values.
std::span<const Parameter> parameters_of(const Table& table, std::span<const Field> fields,
                                         Items items) {
  const auto rows = allocate<NullableDatum>(items.size() * fields.size());
  for (size_t i = 0; i < items.size(); ++i) {
    fill_values(table, *items[i], rows.subspan(i * fields.size(), fields.size()));
  }
  const auto parameters = allocate<Parameter>(fields.size());
  for (size_t column = 0; column < fields.size(); ++column) {
    const Oid type = fields[column].type;
    parameters[column] = {type, rows[column]};
    if (items.size() == 1) continue;
    ArrayBuildState* array = initArrayResult(type, CurrentMemoryContext, false);
    for (size_t i = column; i < rows.size(); i += fields.size()) {
      accumArrayResult(array, rows[i].value, rows[i].isnull, type, CurrentMemoryContext);
    }
    parameters[column] = {get_array_type(type),
                          present(makeArrayResult(array, CurrentMemoryContext))};
  }
  return parameters;
}

[[noreturn]] void report_discarded(const Table& table) {
  ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
          errmsg("a trigger or rule on table %s discarded the new row or its code", table.name));
}

class QueryWriter final : public Writer {
 public:
  explicit QueryWriter(Store& store)
      : store_(store), table_(store.table), traits_(traits_of(store.table)) {}

  void insert(Items items, Skip skip) override {
    const auto fields = fields_of(table_, *items[0]);
    const size_t rows_at_once = needs_one_row_at_a_time(fields, skip) ? 1 : items.size();
    MemoryContext caller = CurrentMemoryContext;
    for_each_step(items, rows_at_once, [&](Items step) {
      with_scratch_memory([&] { run(fields, step, skip, caller); });
    });
  }

  [[nodiscard]] Skip best_skip(const Item& item) const override {
    if (!traits_.takes_on_conflict) return Skip::nothing;
    // Above READ COMMITTED the clause raises 40001 for a row that the snapshot does not show. That
    // is right for a URL, but a code can be drawn again.
    const bool can_skip_codes =
        !IsolationUsesXactSnapshot() &&
        (!traits_.has_deferrable_index || (!item.is_reusable && can_name_code_index()));
    if (can_skip_codes) return Skip::any_of_ours;
    return item.is_reusable && table_.reuse_key.is_indexed() ? Skip::same_url : Skip::nothing;
  }

  [[nodiscard]] bool waits_for_codes() const override { return true; }

 private:
  [[nodiscard]] bool can_name_code_index() const {
    // Citus drops a COLLATE clause from the name on its way to a shard.
    return table_.code_key.is_indexed() && !traits_.has_deferrable_code_index && !table_.is_remote;
  }

  [[nodiscard]] bool needs_one_row_at_a_time(std::span<const Field> fields, Skip skip) const {
    // RETURNING would make row security demand that the caller can read the new rows.
    return traits_.may_change_codes || (table_.has_row_security && skip != Skip::nothing) ||
           std::ranges::any_of(
               fields, [](const Field& field) { return !OidIsValid(get_array_type(field.type)); });
  }

  [[nodiscard]] const char* write_on_conflict(const Item& item, Skip skip) const {
    if (skip == Skip::nothing) return "";
    if (skip == Skip::same_url) {
      return psprintf(" ON CONFLICT %s WHERE reusable DO NOTHING",
                      write_arbiter(table_, table_.reuse_key));
    }
    // Naming the index lets a violation of the user's own come out at once. But row security would
    // then demand that the caller can read the new row.
    const bool names_index =
        traits_.has_deferrable_index || (can_name_code_index() && !item.is_reusable &&
                                         !table_.has_row_security && !traits_.has_unfinished_index);
    return psprintf(" ON CONFLICT %s DO NOTHING",
                    names_index ? write_arbiter(table_, table_.code_key) : "");
  }

  [[nodiscard]] const char* write_returning(Items items, Skip skip) const {
    // With no RETURNING, Citus would store a batch by COPY, whose errors lose their SQLSTATE.
    const bool may_change_rows = traits_.may_change_codes || table_.is_remote;
    if (!may_change_rows && (items.size() == 1 || skip == Skip::nothing)) return "";
    const bool returns_url = may_change_rows && items[0]->wants_stored_url && items[0]->has_url() &&
                             caller_may(table_.id, table_.url.number, ACL_SELECT);
    return psprintf(" RETURNING %s::pg_catalog.text, %s::pg_catalog.text", table_.code.quoted(),
                    returns_url ? table_.url.quoted() : "NULL");
  }

  [[nodiscard]] const char* write_insert(std::span<const Field> fields, Items items,
                                         Skip skip) const {
    StringInfoData columns;
    StringInfoData values;
    initStringInfo(&columns);
    initStringInfo(&values);
    for (size_t i = 0; i < fields.size(); ++i) {
      const char* separator = i == 0 ? "" : ", ";
      appendStringInfo(&columns, "%s%s", separator,
                       quote_identifier(get_attname(table_.id, fields[i].number, false)));
      appendStringInfo(&values, items.size() == 1 ? "%s$%zu" : "%spg_catalog.unnest($%zu)",
                       separator, i + 1);
    }
    // Citus sends VALUES straight to a shard, but stages the rows of a SELECT in files.
    const char* source = psprintf(items.size() == 1 ? "VALUES (%s)" : "SELECT %s", values.data);
    const char* insert = psprintf("INSERT INTO %s (%s) %s%s%s", table_.name, columns.data, source,
                                  write_on_conflict(*items[0], skip), write_returning(items, skip));
    // It then counts the rows that it staged, skipped ones too, so a SELECT must do the counting.
    const bool is_miscounted = table_.citus.is_managed && items.size() > 1 && skip != Skip::nothing;
    return is_miscounted ? psprintf("WITH stored AS (%s) TABLE stored", insert) : insert;
  }

  // Rows come back in any order, so each is paired with its item by its code.
  void run(std::span<const Field> fields, Items items, Skip skip, MemoryContext results) {
    const Items by_code = copy_of<Item*>(items);
    const auto precedes = [&](auto a, auto b) { return table_.precedes(a, b); };
    std::ranges::sort(by_code, precedes, &Item::code);
    // In two scopes, two items can have one code.
    if (std::ranges::adjacent_find(by_code, std::not_fn(precedes), &Item::code) != by_code.end()) {
      return for_each_step(items, 1, [&](Items one) { run(fields, one, skip, results); });
    }
    const char* sql = write_insert(fields, items, skip);

    const auto adopt = [&](std::span<const NullableDatum> row) {
      if (row[0].isnull) report_discarded(table_);
      const std::string_view code = view_of(row[0].value);
      const auto found = items.size() == 1
                             ? by_code.begin()
                             : std::ranges::lower_bound(by_code, code, precedes, &Item::code);
      const bool is_paired =
          items.size() == 1 || (found != by_code.end() && !precedes(code, (*found)->code));
      if (!is_paired || (*found)->is_done()) report_discarded(table_);
      Item& item = **found;
      const std::string_view url = row[1].isnull ? item.url : view_of(row[1].value);
      item.state = Item::State::settled;
      if (code == item.code && url == item.url) return;
      item.stored = in_context(results, [&] { return &make<Link>(copy_of(code), copy_of(url)); });
    };
    const auto parameters = parameters_of(table_, fields, items);
    uint64_t inserted = 0;
    const auto execute = [&] { inserted = store_.queries.insert(sql, parameters, adopt); };
    traits_.has_guard ? with_checked_rows(table_, by_code, execute) : execute();
    if (inserted == items.size()) {
      for (Item* item : items) item->state = Item::State::settled;
    } else if (skip == Skip::nothing) {
      report_discarded(table_);
    }
  }

  Store& store_;
  const Table& table_;
  Traits traits_;
};

}  // namespace

Writer& make_query_writer(Store& store) {
  return make<QueryWriter>(store);
}

}  // namespace shortcode
