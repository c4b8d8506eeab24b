#include "pg/space/history_changes.h"

#include "pg/settings/registry.h"
#include "pg/store/history/shared_rows.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"

namespace shortcode {
namespace {

using Which = FormerCodes::Which;

// For CREATE TABLE: the column's type, and its collation if it has one.
const char* definition_like(const Column& column) {
  int32 modifier = column.field.modifier;
  const Oid base = getBaseTypeAndTypmod(column.field.type, &modifier);
  const char* type =
      format_type_extended(base, modifier, FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
  if (!OidIsValid(column.collation)) return type;
  const ObjectAddress collation{CollationRelationId, column.collation, 0};
  return psprintf("%s COLLATE %s", type, getObjectIdentity(&collation, false));
}

// The statements that drop the unique indexes on the history's codes which lack the scope.
List* statements_to_drop_unscoped_keys(const Table& table, const Table& history) {
  List* statements = NIL;
  const AttrNumber code = get_attnum(history.id, "code");
  const AttrNumber scope = table.scope.number_in(history.id);
  Relation relation = table_open(history.id, AccessShareLock);
  for_each_index(relation, [&](Relation index) {
    const auto columns = key_columns_of(index);
    const bool has_code = std::ranges::count(columns, code) > 0 ||
                          mentions_column(RelationGetIndexExpressions(index), code);
    if (!index->rd_index->indisunique || !has_code || std::ranges::count(columns, scope) > 0)
      return;
    const Oid id = RelationGetRelid(index);
    const Oid constraint = get_index_constraint(id);
    statements =
        lappend(statements, OidIsValid(constraint)
                                ? psprintf("ALTER TABLE %s DROP CONSTRAINT %s", history.name,
                                           quote_identifier(get_constraint_name(constraint)))
                                : psprintf("DROP INDEX %s", qualified_name_of(id)));
  });
  table_close(relation, AccessShareLock);
  return statements;
}

void give_replica_identity(const History& history) {
  if (lacks_replica_identity(history))
    run_command(psprintf("ALTER TABLE %s REPLICA IDENTITY FULL", history.table.name));
}

void make_history_table(const Table& table, const History& history) {
  const char* code = definition_like(table.code);
  const char* scope =
      !table.scope ? ""
                   : psprintf("%s %s%s, ", table.scope.quoted(), definition_like(table.scope),
                              table.scope_may_be_null ? "" : " NOT NULL");
  const char* name = history.table.name;
  // A nullable scope cannot be in a primary key.
  const char* ending =
      table.scope_may_be_null ? ")" : psprintf(", PRIMARY KEY %s)", write_index_key(table, "code"));
  run_command(
      psprintf("CREATE TABLE %s (%scode %s NOT NULL, moved_to %s, retired_at "
               "pg_catalog.timestamptz NOT NULL DEFAULT pg_catalog.now()%s",
               name, scope, code, code, ending));
  // Default privileges could otherwise show the history to roles that the table's policies
  // restrict.
  if (table.has_row_security)
    run_command(psprintf("ALTER TABLE %s ENABLE ROW LEVEL SECURITY", name));
  run_command(psprintf("ALTER TABLE %s OWNER TO %s", name, quoted_role(owner_of(table.id))));
}

// Adds the scope's column if it is missing, and drops the keys that do not have it.
void add_scope_to_history_table(const Table& table, const History& history) {
  const Table& own = history.table;
  if (!find_column(own.id, table.scope.name)) {
    run_command(psprintf("ALTER TABLE %s ADD %s %s", own.name, table.scope.quoted(),
                         definition_like(table.scope)));
  }
  List* statements = NIL;
  with_no_more_rights_than_owner(
      own.id, [&] { statements = statements_to_drop_unscoped_keys(table, own); });
  std::ranges::for_each(elements_of<char>(statements), run_command);
  give_replica_identity(history);
}

// Makes the indexes that the history lacks. The history must be readable.
void make_history_indexes(const History& history) {
  const Table& own = history.table;
  if (!own.code_key.is_indexed()) run_command(statement_for_history_index(history));
  if (history.has_index_on_moved_to) return;
  run_command(psprintf("CREATE INDEX ON %s (moved_to%s) WHERE moved_to IS NOT NULL", own.name,
                       own.scope ? psprintf(", %s", own.scope.quoted()) : ""));
}

// Two spaces would take each other's former codes for their own.
void require_unshared_history(const Space& space) {
  const Table& history = space.store.history_table.table;
  for_each_settings([&](const Settings& other) {
    const auto column = find_code_column(other.sequence());
    if (!column || !other.is_set("history_table") || view_of(other["name"]) == space.config.name ||
        find_history_table(other, column->table) != history.id) {
      return;
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("table %s is the history of space \"%s\"", history.name,
                   excerpt(view_of(other["name"]))),
            errhint("Give each space a history_table of its own."));
  });
}

bool gets_scope(const Space& space, const Settings* before) {
  return space.table().scope && before != nullptr && before->is_none("scope_column");
}

// The scope that former codes take when their space gets one.
NullableDatum scope_for_former_codes(const Table& table) {
  const bool has_default =
      table.scope_default == Default::constant || table.scope_default == Default::stable;
  const NullableDatum scope = has_default ? value_in_row(table, kEmptyRow, table.scope) : kNull;
  if (!scope.isnull || table.scope_may_be_null) return scope;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the former codes of space \"%s\" need a scope", table.space),
          errdetail("They take the default of column \"%s\", which has no fixed one.",
                    table.scope.name),
          errhint("Give the column the scope that the old links have as its default, with ALTER "
                  "TABLE %s ALTER %s SET DEFAULT. You can drop the default after this call.",
                  table.name, table.scope.quoted()));
}

void give_scope_to_history_table(Space& space) {
  const Table& table = space.table();
  const History& history = space.store.history_table;
  add_scope_to_history_table(table, history);
  if (has_rows(history.table.id)) {
    with_no_more_rights_than_owner(table.id, [&] {
      const Parameter scope{table.scope.type, scope_for_former_codes(table)};
      const char* sql = psprintf("UPDATE %s SET %s = $1 WHERE %s IS NULL", history.table.read_name,
                                 table.scope.quoted(), table.scope.quoted());
      history.as_owner([&] { space.store.queries.run(sql, {&scope, 1}, [](auto) {}); });
    });
  }
}

// Whether the scope is now another column than before, and not just the same under a new name.
bool leaves_scope(const Space& space, const Settings* before) {
  const char* old_name = before == nullptr ? nullptr : before->column("scope_column");
  if (old_name == nullptr) return false;
  const Column old = find_column(space.table().id, old_name);
  return !space.table().scope || (old && old.number != space.table().scope.number);
}

void require_old_scope_is_gone(const Space& space, const Settings& before) {
  const Table& history = space.store.history_table.table;
  const Column old = find_column(history.id, before.column("scope_column"));
  if (!old) return;
  ereport(
      ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
      errmsg("history table %s still has the space's former scope, \"%s\"", history.name, old.name),
      errhint("In one transaction, give its rows any new scope column, delete those that would "
              "then repeat a code, drop column \"%s\", and repeat this call.",
              old.name));
}

// Moves the entries of some scopes to another. A code that was former in two of them leads nowhere.
void merge_scopes(const SharedRows& rows, SharedRows::Visit is_moved,
                  FunctionRef<std::string_view()> find_scope) {
  using By = SharedRows::By;
  std::optional<std::string_view> scope;
  const auto passes = [&](const SharedRow& row) {
    if (!is_moved(row)) return false;
    if (!scope) scope = find_scope();
    return row.scope != *scope;
  };
  rows.take(By::folded, {}, passes, [&](SharedRow row) {
    const auto is_same = [&](const SharedRow& other) { return other.code == row.code; };
    if (rows.take(By::folded, {*scope, row.folded}, is_same)) row.moved_to = kNoSuccessor;
    row.scope = *scope;
    row.by_deletion = false;
    rows.insert(row);
  });
}

void rescope_shared_rows(Space& space, const Settings* before) {
  const Table& table = space.table();
  if (table.scope && leaves_scope(space, before) && space.config.has_history() &&
      !former_codes_in_shared_table(table).is_empty()) {
    ereport(
        ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
        errmsg("scope_column of space \"%s\" cannot change while it has former codes", table.space),
        errdetail("Nothing says which new scope each of them belongs to."),
        errhint("Convert the column in place, or first free the codes with: DELETE FROM "
                "shortcode.history WHERE space = %s;",
                quote_literal_cstr(table.space)));
  }
  const bool adopts_unscoped =
      (gets_scope(space, before) || !table.scope_may_be_null) &&
      (space.config.has_history() || table.scope_default == Default::constant);
  with_shared_rows(table.space, RowExclusiveLock, [&](const SharedRows& rows) {
    if (!table.scope) {
      merge_scopes(
          rows, [](const SharedRow&) { return true; }, [] { return kNoScope; });
    } else if (adopts_unscoped) {
      merge_scopes(
          rows, [](const SharedRow& row) { return row.scope == kNoScope; },
          [&] {
            return stored_scope_of(table, row_of_scope(table, scope_for_former_codes(table)));
          });
    }
  });
}

// Nothing was recorded while the history was off, or while the rows came from another table.
void catch_up_with_rows(const Reader& reader, FormerCodes& history, bool is_new_space) {
  history.for_each(is_new_space ? Which::all : Which::with_successor,
                   [&](const HistoryEntry& entry) {
                     const Key successor{.code = entry.moved_to, .row = entry.key.row};
                     if (is_new_space && is_in_table(reader, entry.key)) {
                       history.remove(entry.key);
                     } else if (entry.moved_to != kNoSuccessor && !is_in_table(reader, successor)) {
                       history.redirect(successor, kNoSuccessor);
                     }
                   });
}

void copy_entries(FormerCodes& from, FormerCodes& to) {
  from.for_each(Which::all, [&](const HistoryEntry& entry) {
    if (!to.has(entry.key)) to.add(entry);
  });
}

void copy_from_old_table(Space& space, const Settings& before) {
  auto& old = make<History>();
  inspect_history(old, space.table(), before);
  if (!old.is_readable) return;
  LockRelationOid(old.table.id, AccessShareLock);
  copy_entries(former_codes_in_own_table(space.table(), old, space.store.queries),
               *space.store.reader.history);
}

}  // namespace

bool lacks_replica_identity(const History& history) {
  Relation relation = table_open(history.table.id, AccessShareLock);
  const bool lacks_it = relation->rd_rel->relreplident != REPLICA_IDENTITY_FULL &&
                        !OidIsValid(RelationGetReplicaIndex(relation));
  table_close(relation, AccessShareLock);
  return lacks_it;
}

void prepare_history_table(Space& space, const Settings* before, const Changes& changes) {
  const History& history = space.store.history_table;
  // Only a call that names the table makes it. Otherwise any change of settings would quietly
  // replace a history that was renamed, or left out of a restore, with an empty one.
  if (history.is_missing() && changes.value_of("history_table")) {
    make_history_table(space.table(), history);
    space.inspect_table();
  }
  if (!OidIsValid(history.table.id) || history.owner != owner_of(space.table().id)) return;
  require_unshared_history(space);
  const bool was_in_use = !space.has_new("history_table", before);
  const bool changes_scope =
      was_in_use && (gets_scope(space, before) || leaves_scope(space, before));
  if (changes_scope && leaves_scope(space, before)) require_old_scope_is_gone(space, *before);
  give_replica_identity(history);
  if (changes_scope && gets_scope(space, before)) {
    give_scope_to_history_table(space);
    space.inspect_table();
  }
  if (!history.is_readable || (!changes_scope && !changes.value_of("history_table"))) return;
  make_history_indexes(history);
  space.inspect_table();
}

void carry_former_codes(Space& space, const Settings* before) {
  const Table& table = space.table();
  const Settings& after = space.config.settings;
  const auto clear = [&] {
    with_shared_rows(table.space, RowExclusiveLock, [](const SharedRows& rows) { rows.clear(); });
  };
  if (!has_plain_scope(table) && !after.is_set("history_table")) return;
  FormerCodes& shared = former_codes_in_shared_table(table);
  const bool was_shared = before != nullptr && history_rule_of(*before) != HistoryRule::none &&
                          !before->is_set("history_table");
  const bool is_shared = space.config.has_history() && !after.is_set("history_table");
  const bool has_new_place = was_shared != is_shared || space.has_new("history_table", before);

  if (!shared.is_empty()) {
    if (before == nullptr && !has_any_rows(space.store.reader)) return clear();
    if (has_new_place || space.has_new("scope_column", before)) rescope_shared_rows(space, before);
    if (!was_shared && has_new_place && !table.is_remote)
      catch_up_with_rows(space.store.reader, shared, before == nullptr);
    if (has_new_place && after.is_set("history_table")) {
      copy_entries(shared, *space.store.reader.history);
      clear();
    }
  }
  if (is_shared && before != nullptr && before->is_set("history_table"))
    copy_from_old_table(space, *before);
}

void cut_off_successors_in(Space& space, Oid partition) {
  FormerCodes* history = space.store.reader.history;
  if (history == nullptr) return;
  const auto below = list_partitions(partition);
  history->for_each(Which::with_successor, [&](const HistoryEntry& entry) {
    const Key successor{.code = entry.moved_to, .row = entry.key.row};
    for_each_candidate_partition(space.table(), successor, [&](Relation part) {
      const Oid id = RelationGetRelid(part);
      if (id == partition || std::ranges::binary_search(below, id))
        history->redirect(successor, kNoSuccessor);
    });
  });
}

}  // namespace shortcode
