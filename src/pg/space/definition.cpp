#include "pg/space/definition.h"

#include "pg/space/cache.h"
#include "pg/space/ddl.h"
#include "pg/space/fitness.h"
#include "pg/space/pool.h"
#include "pg/space/tickets.h"
#include "pg/strategies/strategy.h"
#include "pg/support/lock.h"
#include "pg/support/own_objects.h"
#include "pg/support/text.h"

extern "C" {
#include <commands/sequence.h>
#include <tcop/utility.h>
#include <utils/inval.h>
}

namespace shortcode {
namespace {

const char* name_of(Setting setting) {
  return get_attname(settings_table(), static_cast<AttrNumber>(static_cast<int>(setting) + 1),
                     false);
}

bool differs(Setting setting, const Space& before, const Space& after) {
  if (setting == Setting::alphabet) return before.alphabet.symbols() != after.alphabet.symbols();
  if (setting == Setting::key) return before.key != after.key;
  return before.settings[setting] != after.settings[setting];
}

// Ownership comes before any lock, so that nobody can hold up a space that is not theirs.
StoredSpace lock_own_space(std::string_view name, const char* command) {
  PreventCommandIfReadOnly(command);
  require_owner(find_space(name).code_column.table);
  Lock::on_space_name(name).acquire();
  AcceptInvalidationMessages();
  return lock_space(name, AccessShareLock, [](Oid table) { require_owner(table); });
}

// Makes a space from settings that are about to be saved, and refuses them if they cannot work.
Space& prepare_space(const Settings& settings, CodeColumn column) {
  Space& space = make_space(settings, column);
  space.table = inspect_table(column, space.url_column);
  if (space.reuse && space.table.url && !is_ready_for_reuse(space.table) &&
      DatumGetBool(settings[Setting::made_table])) {
    run_command(statements_for_reuse(space.table));
    space.table = inspect_table(column, space.url_column);
  }
  require_fit_for_writing(space);
  return space;
}

void require_past_epoch(const Space& space) {
  if (space.strategy != &kSnowflake || space.epoch <= GetCurrentTimestamp()) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("epoch must not be in the future"));
}

void forget_pool(std::string_view name) {
  with_pool(name, [](Pool& pool) {
    pool.clear(Pool::State::free);
    pool.clear(Pool::State::leased);
  });
}

// The pool compares bytes, so it must hold leased codes as the new alphabet would write them.
void respell_leases(const Space& space) {
  with_pool(space.name, [&](Pool& pool) {
    pool.for_each_code([&](std::string_view code) {
      CodeBuffer buffer;
      const auto spelled = own_spelling(space, code, buffer);
      if (!spelled || *spelled == code) return;
      pool.remove(code);
      pool.enter(*spelled, Pool::State::leased);
    });
  });
}

void require_empty_built_in(Oid table) {
  LockRelationOid(table, ShareRowExclusiveLock);
  auto* query = new (palloc(sizeof(KeptQuery)))
      KeptQuery("SELECT NULL::pg_catalog.text FROM shortcode.links LIMIT 1", true);
  if (query->run({}, Visibility::latest, [](auto) {}) == 0) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the built-in space \"links\" cannot be replaced while it has rows"),
          errhint("Copy the rows of shortcode.links to your table and delete them there, in one "
                  "transaction with this call."));
}

void claim_name(std::string_view name) {
  if (name.empty() || name.size() >= NAMEDATALEN) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a space's name must have 1 to %d bytes", NAMEDATALEN - 1));
  }
  const Oid built_in = own_relation("links");
  Lock::on_space_name(name).acquire();
  AcceptInvalidationMessages();
  const auto existing = find_settings(name);
  const auto column = existing ? find_code_column(existing->sequence()) : std::nullopt;
  if (column && column->table != built_in) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
            errmsg("space \"%s\" already exists", excerpt(name)));
  }
  if (name == kBuiltInSpace) {
    require_owner(built_in);
    if (column) require_empty_built_in(built_in);
  }
  forget_pool(name);
}

CodeColumn lock_target(Oid target, const char* code_column) {
  const char* name = qualified_name_of(target);
  require_owner(target);
  LockRelationOid(target, AccessShareLock);
  const char kind = get_rel_relkind(target);
  if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
            errmsg("%s is not a plain or partitioned table", name),
            kind == RELKIND_FOREIGN_TABLE
                ? errhint("Make it a partition of a table that is partitioned by hash of the code.")
                : 0);
  }
  if (get_rel_persistence(target) == RELPERSISTENCE_TEMP) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("a space cannot be made on the temporary table %s", name),
            errdetail("Every connection shares a space."));
  }
  if (get_rel_namespace(target) == get_rel_namespace(settings_table())) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("target must be a table of your own, outside schema \"shortcode\""));
  }
  const Column column = find_column(target, code_column);
  if (!column) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of table %s does not exist", code_column, name),
            errhint("Name the column that holds the codes with code_column."));
  }
  return {target, column.number};
}

// The name of a changed setting that would make old and new codes meet, if there is one.
const char* find_reordering(const Space& before, const Space& after) {
  if (before.strategy != after.strategy) {
    return before.strategy->is_ordered() || after.strategy->is_ordered() ? "strategy" : nullptr;
  }
  for (const Setting setting : before.strategy->deciding_settings) {
    if (differs(setting, before, after)) return name_of(setting);
  }
  return nullptr;
}

void require_nothing_issued(const Space& space, const char* setting) {
  if (peek_ticket(space) == 0) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("cannot change %s of space \"%s\", which has issued codes", setting, space.name),
          errdetail("New codes could repeat ones that were leased or deleted."),
          errhint("If that does no harm, drop the space, create it again and resync it."));
}

void restart_unused_space(Space& space, const char* setting) {
  require_nothing_issued(space, setting);
  LockRelationOid(space.table.id, ShareRowExclusiveLock);
  LockRelationOid(space.sequence, AccessExclusiveLock);
  require_nothing_issued(space, setting);

  // This gives it new storage, so a rollback also undoes what the new settings go on to issue.
  ResetSequence(space.sequence);
  space.settings[Setting::counted_at] = Int64GetDatum(0);
  space.settings[Setting::occupied] = PointerGetDatum(construct_empty_array(INT8OID));
}

}  // namespace

void create_space(std::string_view name, Oid target, const char* code_column,
                  ChangeSettings change) {
  PreventCommandIfReadOnly("shortcode.create_space()");
  Settings settings = Settings::defaults(name, InvalidOid);
  change(settings);
  if (OidIsValid(target)) lock_target(target, code_column);
  claim_name(name);

  settings[Setting::made_table] = BoolGetDatum(!OidIsValid(target));
  const CodeColumn column =
      lock_target(OidIsValid(target) ? target : make_table(settings, code_column), code_column);
  settings[Setting::sequence] = ObjectIdGetDatum(make_sequence(column));
  Space& space = prepare_space(settings, column);
  require_past_epoch(space);

  // A counter steps over what is there: starting after it would let one alias move the start.
  if (!space.strategy->is_ordered()) space.strategy->catch_up(space);
  save_settings(space.settings);
}

void alter_space(std::string_view name, ChangeSettings change) {
  StoredSpace stored = lock_own_space(name, "shortcode.alter_space()");
  const Space& before = make_space(stored.settings, stored.code_column);
  change(stored.settings);
  Space& after = prepare_space(stored.settings, stored.code_column);

  const char* reordering = find_reordering(before, after);
  if (reordering != nullptr) {
    require_past_epoch(after);
    restart_unused_space(after, reordering);
  }
  const auto has_changed = [&](Setting setting) { return differs(setting, before, after); };
  const bool is_reshaped = std::ranges::any_of(
      std::array{Setting::alphabet, Setting::min_length, Setting::max_length}, has_changed);
  // Others avoid the pool only if they find codes in it, so leases under way must end first.
  if (before.strategy->uses_pool && !after.strategy->uses_pool) {
    LockRelationOid(after.table.id, ShareRowExclusiveLock);
  }
  if (before.strategy->uses_pool && (is_reshaped || !after.strategy->uses_pool)) {
    Lock(Lock::Purpose::refill_turn, after.sequence).acquire();
    with_pool(name, [](Pool& pool) { pool.clear(Pool::State::free); });
  }
  if (has_changed(Setting::alphabet)) respell_leases(after);
  if (!after.strategy->is_ordered() &&
      (is_reshaped || has_changed(Setting::max_fill) || reordering != nullptr)) {
    after.growth_since_count = before.growth;
    after.strategy->catch_up(after);
  }
  save_settings(after.settings);
}

void drop_space(std::string_view name) {
  constexpr const char* kCommand = "shortcode.drop_space()";
  PreventCommandIfReadOnly(kCommand);
  const auto is_orphan = [&] {
    const auto settings = name.size() < NAMEDATALEN ? find_settings(name) : std::nullopt;
    return settings && !find_code_column(settings->sequence());
  };
  if (is_orphan()) {
    // Whoever may use the name again may also clear it.
    claim_name(name);
    return delete_settings(name);
  }

  const StoredSpace stored = lock_own_space(name, kCommand);
  if (stored.code_column.table == own_relation("links")) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("the built-in space \"links\" cannot be dropped"),
            errhint("shortcode.create_space('links', your_table) replaces it."));
  }
  LockRelationOid(stored.code_column.table, ShareRowExclusiveLock);
  run_command(psprintf("DROP SEQUENCE %s", qualified_name_of(stored.settings.sequence())));
  forget_pool(name);
  delete_settings(name);
}

void resync_space(std::string_view name) {
  const StoredSpace stored = lock_own_space(name, "shortcode.resync()");
  Space& space = prepare_space(stored.settings, stored.code_column);
  space.strategy->catch_up(space);
  save_settings(space.settings);
}

void require_owner(Oid table) {
  if (!caller_owns(table)) aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(table));
}

}  // namespace shortcode
