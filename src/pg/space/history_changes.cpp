#include "pg/space/history_changes.h"

#include "pg/settings/registry.h"
#include "pg/space/ddl.h"
#include "pg/store/history/shared_rows.h"
#include "pg/store/read/probe.h"
#include "pg/store/table/partitions.h"

namespace shortcode {
namespace {

using Which = FormerCodes::Which;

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
  const bool was_in_use =
      before != nullptr && before->agrees_on("history_table", space.config.settings);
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
  const bool has_new_place =
      before == nullptr || was_shared != is_shared || !before->agrees_on("history_table", after);

  if (!shared.is_empty()) {
    if (before == nullptr && !has_any_rows(space.store.reader)) return clear();
    if (has_new_place || !before->agrees_on("scope_column", after))
      rescope_shared_rows(space, before);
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
