#include "pg/space/fitness.h"

#include "pg/store/table/indexes.h"
#include "pg/store/table/partitions.h"
#include "pg/store/table/triggers.h"
#include "pg/strategies/tickets.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

constexpr int kUnfit = ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE;

bool has_built_in_columns(TupleDesc columns) {
  // The type of the code column is checked separately.
  constexpr auto kColumns =
      std::to_array<std::pair<std::string_view, Oid>>({{"code", InvalidOid},
                                                       {"url", TEXTOID},
                                                       {"created_at", TIMESTAMPTZOID},
                                                       {"expires_at", TIMESTAMPTZOID},
                                                       {"reusable", BOOLOID}});
  size_t count = 0;
  for (int i = 0; i < columns->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(columns, i);
    if (column->attisdropped) continue;
    if (count == kColumns.size() || kColumns[count].first != NameStr(column->attname)) return false;
    const Oid type = kColumns[count++].second;
    if (OidIsValid(type) && type != column->atttypid) return false;
  }
  return count == kColumns.size();
}

const char* find_built_in_change(Relation relation, const Table& table) {
  if (!has_built_in_columns(relation->rd_att) || table.has_text_codes()) return "other columns";
  if (table.has_row_security) return "row security";
  if (relation->rd_rules != nullptr) return "a rule";
  if (relation->rd_rel->relchecks > 0) return "a check constraint";
  const auto is_users = [](const Trigger& trigger) {
    return !trigger.tgisinternal && !is_repack_trigger(trigger) &&
           std::ranges::none_of(kOwnTriggers,
                                [&](const auto* own) { return own->matches(trigger); });
  };
  if (std::ranges::any_of(triggers_of(relation), is_users)) return "a trigger";
  return nullptr;
}

void require_unaltered_built_in(const Table& table) {
  Relation relation = table_open(table.id, NoLock);
  const char* change = find_built_in_change(relation, table);
  table_close(relation, NoLock);
  if (change == nullptr) return;
  ereport(ERROR, errcode(kUnfit), errmsg("table shortcode.links has been altered"),
          errdetail("It has %s, which pg_dump would silently leave out.", change),
          errhint("Undo the change, or make it a table of your own, as in: SELECT "
                  "shortcode.move_links('public.links');"));
}

void require_plain_counter(const Space& space) {
  const auto sequence = catalog_row<FormData_pg_sequence>(SEQRELID, space.config.sequence);
  if (sequence.seqincrement == 1 && sequence.seqcache == 1 && sequence.seqmin == 1 &&
      !sequence.seqcycle) {
    return;
  }
  // PostgreSQL refuses a MINVALUE above the sequence's start, or above its present value.
  const bool needs_restart = sequence.seqmin < 1 && peek_ticket(space.config) == 0;
  ereport(ERROR, errcode(kUnfit),
          errmsg("the sequence of space \"%s\" has been altered", space.config.name),
          errhint("Run: ALTER SEQUENCE %s INCREMENT 1 MINVALUE 1 START 1%s CACHE 1 NO CYCLE;",
                  qualified_name_of(space.config.sequence), needs_restart ? " RESTART" : ""));
}

void require_code_fits_column(const Space& space) {
  const Table& table = space.table();
  if (is_generated(table.id, table.code)) {
    ereport(ERROR, errcode(ERRCODE_GENERATED_ALWAYS),
            errmsg("code column \"%s\" of table %s is a generated column", table.code.name,
                   table.name));
  }
  if (space.config.alphabet.needs_case() && !table.heeds_case) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("alphabet has letters in both cases, but column \"%s\" of table %s ignores case",
                   table.code.name, table.name),
            errhint("Use an alphabet such as \"base36\", or a column of type text COLLATE \"C\"."));
  }
  const Format& format = space.config.format;
  const int size = format.size_for(space.config.growth.min_length) + (format.has_prefix() ? 1 : 0);
  if (size > length_limit_of(space.code_column)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg(space.config.has_format
                       ? "format takes %d characters, more than column \"%s\" of table %s can hold"
                       : "min_length %d is more than column \"%s\" of table %s can hold",
                   size, table.code.name, table.name),
            space.config.has_format
                ? errhint("Use a shorter format, or widen the column.")
                : errhint("Give the setting min_length as %d or less, or widen the column.",
                          length_limit_of(space.code_column)));
  }
}

void require_prefix_column(const Space& space) {
  const Table& table = space.table();
  const char* name = copy_of(space.config.format.column()).data();
  if (!table.prefix) {
    ereport(
        ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
        errmsg("column \"%s\" of table %s, which format names, does not exist", name, table.name),
        errhint("Give shortcode.define_space the format with the column's name in its braces."));
  }
  if (table.prefix.number == table.code.number || table.prefix.number == table.url.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the {column} of format must differ from code_column and url_column"));
  }
  if (is_generated(table.id, table.prefix)) {
    ereport(ERROR, errcode(ERRCODE_GENERATED_ALWAYS),
            errmsg("column \"%s\" of table %s, which format names, is a generated column", name,
                   table.name),
            errdetail("A row's prefix must be known before its code is chosen."));
  }
}

void require_partial_index_is_possible(const Space& space) {
  const Table& table = space.table();
  const char* obstacle = table.is_partitioned ? "partitions"
                         : table.is_remote    ? "Citus"
                         : space.config.reuse ? "reuse"
                                              : nullptr;
  if (table.code_key.condition == NIL || obstacle == nullptr) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("a partial unique index on the codes of table %s is not supported with %s",
                 table.name, obstacle),
          errhint("Make the same index with no WHERE clause. A row that is not live then keeps its "
                  "code."));
}

// While ALTER TABLE rewrites a table, it evaluates defaults before it builds the new indexes, so a
// probe would find an empty file.
void require_built_index(const Table& table) {
  if (table.is_partitioned) return;
  Relation index = index_open(table.code_key.index, AccessShareLock);
  const bool is_built = RelationGetNumberOfBlocks(index) > 0;
  index_close(index, AccessShareLock);
  if (is_built) return;
  ereport(ERROR, errcode(kUnfit),
          errmsg("cannot make codes for table %s while ALTER TABLE rewrites it", table.name),
          errhint("Alter the column first, and then fill it with UPDATE."));
}

const char* setting_that_reuses(const Space& space) {
  return DatumGetBool(space.config.settings["reuse"])
             ? "reuse"
             : psprintf("strategy \"%s\"", space.strategy().name);
}

void require_ready_for_reuse(const Space& space) {
  const Table& table = space.table();
  require_reuse_is_possible(space);
  if (is_ready_for_reuse(table)) return;
  ereport(ERROR, errcode(kUnfit),
          errmsg("table %s lacks the column or index that %s needs", table.name,
                 setting_that_reuses(space)),
          errhint(table.has_foreign_parts ? "With each one's name for each_partition, run: %s"
                                          : "Run: %s",
                  statements_for_reuse(table)));
}

// Why a space cannot have a feature, and what to do instead.
struct Obstacle {
  const char* detail;
  const char* hint;
};

void refuse_for(std::optional<Obstacle> obstacle, const char* feature, const Space& space) {
  if (!obstacle) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("%s is not supported for space \"%s\"", feature, space.config.name),
          errdetail("%s", obstacle->detail), errhint("%s", obstacle->hint));
}

std::optional<Obstacle> find_obstacle_to(EarlyCodes way, const Space& space) {
  const Table& table = space.table();
  const bool is_guard = way == EarlyCodes::guard;
  const char* use_calls = is_guard ? "Give shortcode.define_space \"guard\": false, and use "
                                     "insert_link or shortcode.insert_row."
                                   : "Use insert_link or shortcode.insert_row.";
  if (!space.strategy().has_early_codes && !(is_guard && table.is_built_in))
    return {{psprintf("Strategy \"%s\" makes codes from URLs.", space.strategy().name), use_calls}};
  if (table.citus.is_managed)
    return {{"Citus stores its rows on shards, which have no space.", use_calls}};
  if (way == EarlyCodes::next_code) {
    const char* use_guard = "Turn on the setting guard, which fills in the code.";
    if (table.has_foreign_parts)
      return {{"Uncommitted codes in its foreign tables cannot be seen.", use_calls}};
    if (table.scope)
      return {
          {"It has a scope_column, and a column default cannot see the row's scope.", use_guard}};
    if (space.config.format.has_prefix()) {
      return {{"Its format has a {column}, and a column default cannot see the row's value.",
               use_guard}};
    }
    return std::nullopt;
  }
  if (table.is_built_in && !is_guard)
    return {{"Every row of shortcode.links has a code.", use_calls}};
  if (is_partitioned_by_code(table))
    return {{"A row's partition is chosen before it has its code.", use_calls}};
  if (is_guard && is_generated(table.id, table.url))
    return {{"Its URL column is generated after triggers have run.", use_calls}};
  return std::nullopt;
}

std::optional<Obstacle> find_obstacle_to(HistoryRule rule, const Space& space) {
  const Table& table = space.table();
  const bool has_own_table = space.store.history_table.is_wanted;
  const char* turn_off =
      psprintf("give shortcode.define_space %s",
               has_own_table ? "\"history_table\": null" : "\"history\": \"none\"");
  if (table.is_remote) {
    return {{"Its rows on other servers commit apart from the history.",
             psprintf("To switch rows off, keep them and use the setting live_when. Then %s.",
                      turn_off)}};
  }
  if (table.code_key.condition != NIL) {
    return {{"Its unique index is partial, so a row gives up its code when it leaves the index.",
             psprintf("Make the same index with no WHERE clause, or %s.", turn_off)}};
  }
  if (has_own_table && table.is_built_in) {
    return {{"The built-in table keeps its former codes in shortcode.history.",
             "Use \"history\": \"follow\", or first call shortcode.move_links."}};
  }
  if (!has_own_table && !has_plain_scope(table)) {
    return {{"Its scope is not an integer, a uuid, or text that compares byte by byte.",
             psprintf("Name a history_table, or %s.", turn_off)}};
  }
  if (rule == HistoryRule::follow && table.is_partitioned && is_partitioned_by_code(table)) {
    return {{"A rename can move a row to another partition, which looks like a deletion.",
             "Use \"history\": \"retire\"."}};
  }
  return std::nullopt;
}

}  // namespace

void require_fit_for_writing(Space& space) {
  const Table& table = space.table();
  if (table.is_built_in) require_unaltered_built_in(table);
  if (space.has_urls()) require_url_column(space);
  require_unique_codes(table, space.config.reuse);
  require_partial_index_is_possible(space);
  require_built_index(table);
  require_history_is_possible(space);
  require_sound(space.store.history_table);
  if (space.config.format.has_prefix()) require_prefix_column(space);
  require_code_fits_column(space);
  if (space.config.reuse) require_ready_for_reuse(space);
  require_plain_counter(space);
  space.strategy().on_open(space.generator);
}

void require_url_column(const Space& space) {
  const Table& table = space.table();
  if (!space.has_urls()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("space \"%s\" has no URL column", space.config.name),
            errhint("Make its codes with shortcode.insert_row or shortcode.next_code."));
  }
  if (!table.url) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("URL column \"%s\" of table %s does not exist",
                   space.config.settings.column("url_column"), table.name),
            errhint("Name it with the setting url_column. If the table has no URLs, give "
                    "shortcode.define_space \"url_column\": null."));
  }
  if (table.url.number == table.code.number) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("url_column and code_column must differ"));
  }
  if (table.url.type != TEXTOID && table.url.type != VARCHAROID) {
    ereport(
        ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
        errmsg("URL column \"%s\" of table %s must be text or varchar", table.url.name, table.name),
        errhint("Name another with the setting url_column, or run: ALTER TABLE %s ALTER %s TYPE "
                "text;",
                table.name, table.url.quoted()));
  }
}

void require_possible(EarlyCodes way, const Space& space) {
  constexpr std::array kNames = {"guard", "next_code", "backfill"};
  refuse_for(find_obstacle_to(way, space), kNames[static_cast<size_t>(way)], space);
}

bool is_possible(EarlyCodes way, const Space& space) {
  return !find_obstacle_to(way, space);
}

bool can_retire_codes(const Space& space) {
  return !find_obstacle_to(HistoryRule::retire, space);
}

void require_history_is_possible(const Space& space) {
  if (!space.config.has_history()) return;
  refuse_for(find_obstacle_to(space.config.history, space),
             space.store.history_table.is_wanted ? "history_table" : "history", space);
}

void require_reuse_is_possible(const Space& space) {
  const Table& table = space.table();
  const char* setting = setting_that_reuses(space);
  if (!space.has_urls()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("%s needs a url_column", setting));
  }
  if (table.is_partitioned && is_partitioned_by_code(table)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("%s is not supported on the partitioned table %s", setting, table.name),
            errdetail("No unique index can cover a URL across partitions by code."));
  }
  if (table.citus.column == table.code.number) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("%s is not supported on the distributed table %s", setting, table.name),
            errdetail("No unique index can cover a URL across shards by code."),
            errhint("Use a reference table, or one that is distributed by its scope_column."));
  }
  if (is_ready_for_reuse(table)) return;
  if (is_generated(table.id, table.url)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("%s is not supported with the generated URL column \"%s\" of table %s", setting,
                   table.url.name, table.name),
            errhint("Name an ordinary column with the setting url_column."));
  }
  if (table.reusable &&
      (table.reusable.type != BOOLOID || is_generated(table.id, table.reusable))) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("%s cannot use column \"reusable\" of table %s", setting, table.name),
            errdetail("It must be a boolean, and not a generated column."),
            errhint("Rename that column, so that an ordinary boolean can take its name."));
  }
}

bool is_ready_for_reuse(const Table& table) {
  if (table.reuse_key.is_indexed()) return true;
  bool is_ready = !table.reuse_key.parts.empty();
  for_each_part(table, [&](Relation part) {
    is_ready &=
        part->rd_rel->relkind != RELKIND_RELATION || find_reuse_key(part, table).is_indexed();
  });
  return is_ready;
}

const char* statements_for_reuse(const Table& table) {
  const char* add_column =
      psprintf("ALTER TABLE %s ADD reusable boolean NOT NULL DEFAULT false; ", table.name);
  return psprintf("%sCREATE UNIQUE INDEX ON %s %s WHERE reusable;",
                  table.reusable ? "" : add_column,
                  table.has_foreign_parts ? "each_partition" : table.name,
                  write_index_key(table, psprintf("shortcode.url_digest(%s)", table.url.quoted())));
}

}  // namespace shortcode
