// Former codes in a table of the user's, which is read and written with the rights of its owner.
#include "pg/store/history/history.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/store/table/triggers.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

bool compares_alike(Oid collation, Oid other) {
  const auto is_bytewise = [](Oid id) {
    return !OidIsValid(id) || get_collation_isdeterministic(id);
  };
  return collation == other || (is_bytewise(collation) && is_bytewise(other));
}

// Returns an empty Column unless the named one can hold every code of the space's table.
Column find_column_for_codes(const Table& table, Oid history, const char* name) {
  Column column = find_column(history, name);
  if (column.type == VARCHAROID) column.type = TEXTOID;
  const bool fits =
      (column.type == TEXTOID || column.type == table.code.type) &&
      compares_alike(column.collation, table.code.collation) &&
      length_limit_of({history, column.number}) >= length_limit_of({table.id, table.code.number});
  return fits ? column : Column{};
}

// A shorter column would refuse a scope, and one with another precision would round it into
// another.
bool holds_same_values(const Column& own, const Column& scope) {
  const auto modifier_of = [](Field field) {
    if (OidIsValid(field.type)) getBaseTypeAndTypmod(field.type, &field.modifier);
    return field.modifier;
  };
  const int32 limit = modifier_of(own.field);
  const int32 needed = modifier_of(scope.field);
  return limit == needed || limit < 0 || (own.type == VARCHAROID && needed >= 0 && limit > needed);
}

// Returns the first column that is missing or unfit, or nullptr.
const char* inspect_history_columns(Relation relation, History& history, const Table& table) {
  Table& own = history.table;
  own.code = find_column_for_codes(table, own.id, "code");
  history.moved_to = find_column_for_codes(table, own.id, "moved_to");
  own.scope = find_column(own.id, table.scope.name);
  own.scope_may_be_null = table.scope_may_be_null;
  if (!own.code) return "code";
  if (!history.moved_to || refuses_null(relation, history.moved_to)) return "moved_to";
  if (!is_time_type(find_column(own.id, "retired_at").type)) return "retired_at";
  const bool scope_fits = own.scope.type == table.scope.type &&
                          holds_same_values(own.scope, table.scope) &&
                          compares_alike(own.scope.collation, table.scope.collation) &&
                          !(table.scope_may_be_null && refuses_null(relation, own.scope));
  return scope_fits ? nullptr : table.scope.name;
}

// The history must treat two codes as equal exactly when the space's table does.
void inspect_history_keys(Relation relation, History& history, const Table& table) {
  Table& own = history.table;
  Table by_moved_to = own;
  by_moved_to.code = history.moved_to;
  history.by_moved_to = usual_key(by_moved_to, KeyPart::Role::code);
  for_each_index(relation, [&](Relation index) {
    history.has_index_on_moved_to |=
        index->rd_index->indisvalid && key_columns_of(index)[0] == history.moved_to.number;
  });

  const KeyPart& code = table.code_key.part_for(KeyPart::Role::code);
  own.heeds_case = table.heeds_case;
  own.is_lowered = own.has_text_codes() && (table.is_lowered || !table.has_text_codes());
  own.lowering = table.is_lowered ? code.lowering : C_COLLATION_OID;
  own.code_key = find_code_key(relation, own);
  if (!own.code_key.is_indexed()) own.code_key = usual_key(own, KeyPart::Role::code);
}

bool is_ordinary_table(Relation relation, const Table& table) {
  const bool lasts_as_long = RelationIsPermanent(relation) ||
                             relation->rd_rel->relpersistence == get_rel_persistence(table.id);
  return relation->rd_rel->relkind == RELKIND_RELATION && lasts_as_long &&
         !table.has_part(RelationGetRelid(relation)) &&
         !distribution_of(RelationGetRelid(relation)).is_managed;
}

// A trigger that a write to the history defers would run as the owner, but after the caller's
// search_path is back. In a restricted operation PostgreSQL refuses to defer any, on any table. Its
// own checks of constraints use no search_path, so a history that has only those may defer them.
// Returns false if the history has both kinds of trigger.
bool restrict_deferred_triggers(Relation relation, History& history) {
  const auto triggers = triggers_of(relation);
  if (std::ranges::any_of(triggers, &Trigger::tgdeferrable))
    return std::ranges::all_of(triggers, &Trigger::tgisinternal) && relation->rd_rules == nullptr;
  history.restrictions = SECURITY_RESTRICTED_OPERATION;
  return true;
}

void inspect_history_table(Relation relation, History& history, const Table& table) {
  Table& own = history.table;
  const auto note = [&](const char* fault, const char* remedy) {
    history.fault = fault;
    history.remedy = remedy;
  };
  if (!is_ordinary_table(relation, table)) {
    return note("is not an ordinary table of its own",
                "Name a table that is not the space's own, a view, partitioned, temporary, "
                "unlogged or on Citus.");
  }
  // We use the history with its owner's rights, so a different owner's table must not lead to it.
  history.owner = relation->rd_rel->relowner;
  own.schema = RelationGetNamespace(relation);
  if (history.owner != owner_of(table.id)) {
    // This is no statement to run, because anybody can name another role's table as a history.
    return note("has another owner than the space's table",
                "If it is this space's history, give both tables one owner. Otherwise give "
                "shortcode.define_space another history_table.");
  }
  if (const char* column = inspect_history_columns(relation, history, table)) {
    return note(psprintf("lacks a column \"%s\" of the right type", column),
                psprintf("It needs the columns code and moved_to with the type of \"%s\", a "
                         "timestamp retired_at, and any scope column as %s has it, with the same "
                         "length or precision. moved_to must allow NULL.",
                         table.code.name, table.name));
  }
  own.has_row_security = relation->rd_rel->relrowsecurity;
  own.link_columns = copy_of<Column>(std::array{own.code, history.moved_to});
  inspect_history_keys(relation, history, table);
  history.is_readable = true;
  if (kDeferredTriggersKeepTheirRole && !restrict_deferred_triggers(relation, history)) {
    return note("has a trigger of yours, and a trigger or constraint that is deferrable",
                "At commit, your code could run with the owner's rights and the caller's "
                "search_path. Make them NOT DEFERRABLE, or drop the trigger.");
  }
  if (!own.code_key.is_indexed()) {
    note("has no unique index like that of the space's codes",
         psprintf("Run: %s", statement_for_history_index(history)));
  }
}

// A name with no schema is looked up in the schema of the space's table, whatever the search path.
RangeVar* history_name_of(const Settings& settings, Oid table) {
  List* names = NIL;
  if (!SplitIdentifierString(TextDatumGetCString(settings["history_table"]), '.', &names) ||
      names == NIL || list_length(names) > 2) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("history_table must be the name of a table, not \"%s\"",
                   excerpt(view_of(settings["history_table"]))),
            errhint("Write it as in SQL, with double quotes around capitals or spaces."));
  }
  const auto parts = elements_of<char>(names);
  return makeRangeVar(
      parts.size() == 2 ? parts.front() : get_namespace_name(get_rel_namespace(table)),
      parts.back(), -1);
}

constexpr const char* kLeadNowhere = "moved_to = NULL, retired_at = pg_catalog.now()";

class OwnTable final : public FormerCodes {
 public:
  OwnTable(const Table& table, const History& history, QueryCache& queries)
      : table_(table), history_(history), own_(history.table), reader_(own_, queries) {}

  std::optional<HistoryEntry> find(const Key& key, Visibility visibility) override {
    const Search search{Search::By::code, own_key(key), visibility, false};
    std::optional<HistoryEntry> found;
    const auto read_entry = [&](RowValues row) {
      if (found) return;
      const NullableDatum moved_to = row(history_.moved_to);
      found = {{.code = copy_of(view_of(row(own_.code).value)), .row = key.row},
               moved_to.isnull ? kNoSuccessor : copy_of(view_of(moved_to.value))};
    };
    history_.as_owner([&] { reader_.read(search, own_.link_columns, read_entry); });
    return found;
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
    return {history_.moved_to.type, code == kNoSuccessor ? kNull : present(text_of(code))};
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

Oid find_history_table(const Settings& settings, Oid table) {
  const RangeVar* name = history_name_of(settings, table);
  return get_relname_relid(name->relname, get_namespace_oid(name->schemaname, true));
}

void inspect_history(History& history, const Table& table, const Settings& settings) {
  history = {};
  if (!settings.is_set("history_table")) return;
  const RangeVar* name = history_name_of(settings, table.id);
  Table& own = history.table;
  own.space = table.space;
  own.name = quote_qualified_identifier(name->schemaname, name->relname);
  own.read_name = psprintf("ONLY %s", own.name);
  own.id = find_history_table(settings, table.id);
  history.is_wanted = true;

  Relation relation = OidIsValid(own.id) ? try_relation_open(own.id, AccessShareLock) : nullptr;
  if (relation == nullptr) {
    history.fault = "does not exist";
    history.remedy =
        "Restore the table, or give shortcode.define_space the setting history_table again: the "
        "table's new name if it has one, the same name to start an empty history, or null for "
        "none.";
    return;
  }
  inspect_history_table(relation, history, table);
  relation_close(relation, AccessShareLock);
}

void require_sound(const History& history) {
  if (history.fault == nullptr) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("history table %s of space \"%s\" %s", history.table.name, history.table.space,
                 history.fault),
          errhint("%s", history.remedy));
}

const char* statement_for_history_index(const History& history) {
  const Table& own = history.table;
  return psprintf("CREATE UNIQUE INDEX ON %s %s;", own.name,
                  write_index_key(own, write_operand(own, own.code_key.parts.back())));
}

FormerCodes& former_codes_in_own_table(const Table& table, const History& history,
                                       QueryCache& queries) {
  return make<OwnTable>(table, history, queries);
}

}  // namespace shortcode
