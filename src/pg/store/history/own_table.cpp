// Former codes in a table of the user's, which is read and written with the rights of its owner.
#include "pg/store/history/places.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/estimates.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr const char* kLeadNowhere = "moved_to = NULL, retired_at = pg_catalog.now()";

class OwnTable final : public FormerCodes {
 public:
  OwnTable(const Table& table, const History& history, QueryCache& queries)
      : table_(table), history_(history), own_(history.table), reader_(own_, queries) {}

  std::optional<HistoryEntry> find(const Key& key, Visibility visibility) override {
    const Search search{Search::By::code, own_key(key), visibility, true};
    std::optional<FoundRow> found;
    history_.as_owner([&] { found = reader_.find(search); });
    if (!found) return std::nullopt;
    return HistoryEntry{{.code = found->link.code, .row = key.row}, found->link.url};
  }

  bool has(const Key& key) override { return is_in_table(reader_, own_key(key)); }

  void mark_taken(Items items, TransactionId& holder) override {
    const Items former = pointers_to(allocate<Item>(items.size()));
    for (size_t i = 0; i < items.size(); ++i) {
      const Key key = own_key(Key::of(*items[i]));
      *former[i] = {.code = key.code, .row = key.row, .origin = items[i]->origin};
    }
    const TransactionId writer = shortcode::mark_taken(reader_, former);
    if (TransactionIdIsValid(writer)) holder = writer;
    for (size_t i = 0; i < items.size(); ++i) {
      if (former[i]->state == Item::State::clashed) items[i]->state = Item::State::clashed;
    }
  }

  void for_each(Which which, FunctionRef<void(const HistoryEntry&)> visit) override {
    const char* sql = psprintf(
        "SELECT code::pg_catalog.text, moved_to::pg_catalog.text, "
        "COALESCE(retired_at::pg_catalog.timestamptz, pg_catalog.now()), %s FROM %s "
        "WHERE code IS NOT NULL%s",
        own_.scope ? own_.scope.quoted() : "NULL", own_.read_name,
        which == Which::all ? "" : " AND moved_to IS NOT NULL");
    history_.as_owner([&] {
      stream_query(sql, [&](auto row) {
        with_scratch_memory([&] {
          visit({{.code = view_of(row[0].value), .row = &row_of_scope(table_, row[3])},
                 row[1].isnull ? kNoSuccessor : view_of(row[1].value),
                 DatumGetTimestampTz(row[2].value)});
        });
      });
    });
  }

  bool is_empty() override { return !has_rows(own_.id); }

  double estimate_count(double /*few*/) override { return estimate_codes(own_); }

  void add(const HistoryEntry& entry) override {
    const std::array<Parameter, 4> parameters = {
        Parameter{own_.code.type, present(text_of(entry.key.code))},
        parameter_for(entry.is_revoked ? kNoSuccessor : entry.moved_to),
        Parameter{TIMESTAMPTZOID, present(TimestampTzGetDatum(entry.retired_at))},
        Parameter{table_.scope.type,
                  table_.scope ? value_in_row(table_, *entry.key.row, table_.scope) : kNull}};
    run(psprintf("INSERT INTO %s (code, moved_to, retired_at%s) VALUES ($1, $2, $3%s)", own_.name,
                 own_.scope ? psprintf(", %s", own_.scope.quoted()) : "", own_.scope ? ", $4" : ""),
        std::span(parameters).first(own_.scope ? 4 : 3));
  }

  void remove(const Key& key) override {
    const auto parameters = allocate<Parameter>(own_.code_key.parts.size());
    const char* condition = write_condition(own_, own_.code_key, own_key(key), parameters);
    run(psprintf("DELETE FROM %s WHERE %s", own_.read_name, condition), parameters);
  }

  void redirect(const Key& key, std::string_view moved_to) override {
    const auto parts = history_.by_moved_to.parts;
    const auto parameters = allocate<Parameter>(parts.size() + 1);
    const char* condition = write_condition(own_, history_.by_moved_to, own_key(key), parameters);
    // By statistics that show few entries in each scope, the planner would search all of the scope
    // for each row of a large DELETE. No index can serve IS TRUE, which leaves it the right one.
    if (own_.scope && history_.has_index_on_moved_to) {
      condition =
          psprintf("%s AND (%s) IS TRUE",
                   write_equality(own_, parts.back(), psprintf("$%zu", parts.size())), condition);
    }
    parameters.back() = parameter_for(moved_to);
    const char* change =
        moved_to == kNoSuccessor ? kLeadNowhere : psprintf("moved_to = $%zu", parameters.size());
    run(psprintf("UPDATE %s SET %s WHERE %s", own_.read_name, change, condition), parameters);
  }

  // TRUNCATE frees the rows' codes, so a former code must not follow whoever takes one next.
  void note_truncation() override {
    run(psprintf("UPDATE %s SET %s WHERE moved_to IS NOT NULL", own_.read_name, kLeadNowhere), {});
  }

  const char* statement_to_free(const HistoryEntry& entry) override {
    const char* in_scope = "";
    if (own_.scope) {
      const NullableDatum scope = value_in_row(table_, *entry.key.row, table_.scope);
      in_scope =
          scope.isnull
              ? psprintf(" AND %s IS NULL", own_.scope.quoted())
              : psprintf(" AND %s = %s", own_.scope.quoted(),
                         quote_literal_cstr(call_type_output(own_.scope.type, scope.value).data()));
    }
    return psprintf("DELETE FROM %s WHERE code = %s%s;", own_.name,
                    quote_literal_cstr(copy_of(entry.key.code).data()), in_scope);
  }

 private:
  [[nodiscard]] Key own_key(const Key& key) const {
    if (!table_.scope) return {.code = key.code};
    return {.code = key.code,
            .row = &row_of_scope(own_, value_in_row(table_, *key.row, table_.scope))};
  }

  [[nodiscard]] Parameter parameter_for(std::string_view code) const {
    return {own_.url.type, code == kNoSuccessor ? kNull : present(text_of(code))};
  }

  // Uses the latest snapshot, because other transactions may have written to the history since ours
  // was taken.
  void run(const char* sql, std::span<const Parameter> parameters) {
    history_.as_owner(
        [&] { reader_.queries.look_up(sql, parameters, Visibility::latest, [](auto) {}); });
  }

  const Table& table_;
  const History& history_;
  const Table& own_;
  Reader reader_;
};

}  // namespace

FormerCodes& former_codes_in_own_table(const Table& table, const History& history,
                                       QueryCache& queries) {
  return make<OwnTable>(table, history, queries);
}

}  // namespace shortcode
