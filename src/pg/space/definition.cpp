#include "pg/space/definition.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/defaults.h"
#include "pg/space/objects.h"
#include "pg/space/preparation.h"
#include "pg/space/problems.h"
#include "pg/space/stored.h"
#include "pg/store/table/partitions.h"
#include "pg/strategies/strategy.h"
#include "pg/support/lock.h"
#include "pg/support/own_objects.h"

namespace shortcode {
namespace {

void lock_name(std::string_view name) {
  Lock::on_space_name(name).acquire();
  AcceptInvalidationMessages();
}

// Locks the name and, unless the mode is NoLock, the table.
// No fixed order of these locks is safe, because an import takes the name after the table. So this
// function waits for one lock while holding no other, and then only tries the rest. If one of them
// is busy, it releases them all and waits for that one.
void lock_name_and_table(std::string_view name, Oid table, LOCKMODE mode) {
  if (mode == NoLock) return lock_name(name);
  // AccessExclusiveLock is for dropping a trigger. The partitions are locked too, because a trigger
  // that fires on a partition locks the parent second.
  const auto partitions = mode == AccessExclusiveLock ? list_partitions(table) : std::span<Oid>();
  const auto lock_at = [&](size_t position) {
    if (position == 0) return Lock::on_space_name(name);
    return Lock::on_relation(position == 1 ? table : partitions[position - 2], mode);
  };
  const size_t count = partitions.size() + 2;
  for (size_t awaited = 0, held = 0; held < count; awaited += held) {
    CHECK_FOR_INTERRUPTS();
    lock_at(awaited % count).acquire();
    held = 1;
    while (held < count && lock_at((awaited + held) % count).try_to_acquire()) ++held;
    for (size_t i = 0; held < count && i < held; ++i) lock_at((awaited + i) % count).release();
  }
  AcceptInvalidationMessages();
}

// Ownership is checked before any lock is taken, so that nobody can block a space that is not
// theirs. `mode_for` says which lock on the table the work will need, so that it is taken together
// with the name's.
StoredSpace lock_own_space(std::string_view name,
                           FunctionRef<LOCKMODE(const StoredSpace&)> mode_for) {
  const StoredSpace seen = lock_space(name, require_owner);
  LOCKMODE mode = NoLock;
  with_no_more_rights_than_owner(seen.code_column.table, [&] { mode = mode_for(seen); });
  UnlockRelationOid(seen.code_column.table, AccessShareLock);
  lock_name_and_table(name, seen.code_column.table, mode);
  return lock_space(name, require_owner);
}

void require_empty_built_in(Oid table) {
  LockRelationOid(table, ShareRowExclusiveLock);
  if (distribution_of(table).is_managed) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("the built-in space \"links\" cannot be replaced while Citus holds its rows"),
            errhint("Run: SELECT undistribute_table('shortcode.links');"));
  }
  if (!has_rows(table)) return;
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the built-in space \"links\" cannot be replaced while it has rows"),
          errhint("Call shortcode.move_links, which makes shortcode.links a table of your own."));
}

bool is_built_in(const StoredSpace& stored) {
  return stored.code_column.table == built_in_table();
}

void drop_objects_of(const StoredSpace& stored) {
  set_triggers(stored.settings, stored.code_column.table, Triggers::none);
  LockRelationOid(stored.code_column.table, ShareRowExclusiveLock);
  run_command(psprintf("DROP SEQUENCE %s", qualified_name_of(stored.settings.sequence())));
}

// Replacing the built-in space must also wait for its writers, so its table is locked too.
void lock_new_name(std::string_view name) {
  const auto existing = try_find_space(name);
  if (!existing || !is_built_in(*existing)) return lock_name(name);
  require_owner(existing->code_column.table);
  lock_name_and_table(name, existing->code_column.table, ShareRowExclusiveLock);
}

// `column` is the code column of the new space, or nothing if its table is still to be made.
void claim_name(std::string_view name, std::optional<CodeColumn> column) {
  lock_name(name);
  auto existing = try_find_space(name);

  // A migration may call create_space again after the schema has been loaded, so a space that has
  // only its mirror is replaced.
  if (existing && existing->source == StoredSpace::Source::mirror &&
      existing->code_column == column) {
    drop_objects_of(*existing);
    existing = try_find_space(name);
  }
  if (existing && !is_built_in(*existing)) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
            errmsg("space \"%s\" already exists", excerpt(name)));
  }
  if (name == kBuiltInSpace) require_owner(guardian_of_built_in_name());
  if (existing) require_empty_built_in(existing->code_column.table);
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

void apply(const Changes& changes, Settings& settings) {
  const Settings before = settings;
  changes.apply_to(settings);
  fit_lengths_to_format(settings, before, changes);
  fit_history_to_table(settings, before, changes);
}

// If the changes name no target, a table is made at `place`.
void create_space(std::string_view name, const Changes& changes, const RangeVar* place) {
  if (name.empty() || name.size() >= NAMEDATALEN) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a space's name must have 1 to %d bytes", NAMEDATALEN - 1));
  }
  Settings settings = Settings::defaults(name);
  apply(changes, settings);
  const char* code_column = settings.column("code_column");
  const Oid target = DatumGetObjectId(settings["target"]);
  claim_name(name,
             OidIsValid(target) ? std::optional(lock_target(target, code_column)) : std::nullopt);

  settings.set("made_table", BoolGetDatum(!OidIsValid(target)));
  const CodeColumn column =
      lock_target(OidIsValid(target) ? target : make_table(settings, place), code_column);
  settings.set("sequence", ObjectIdGetDatum(make_sequence(settings, column)));
  decide_urls_and_length(settings, column, changes);
  decide_liveness(settings, changes, true);
  decide_protection(settings, column, changes, true);
  Space& space = prepare_space({settings, column}, changes, nullptr);
  with_no_more_rights_than_owner(column.table,
                                 [&] { space.strategy().on_create(space.generator); });
  save_space(space);
  announce_decisions(space);
  warn_of_new_problems(space, nullptr);
}

// Whether the changes name another table or code column than the space has.
bool names_another_place(const Changes& changes, const StoredSpace& stored) {
  const Settings here = stored.with_place();
  Settings asked = here;
  changes.apply_to(asked);
  return !asked.agrees_on("code_column", here) ||
         (asked.is_set("target") && !asked.agrees_on("target", here));
}

// Returns the settings that the changes ask for.
Settings settings_after(const Changes& changes, StoredSpace& stored) {
  if (names_another_place(changes, stored)) {
    const CodeColumn column = stored.code_column;
    ereport(
        ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
        errmsg("space \"%s\" already exists, on column \"%s\" of table %s",
               excerpt(view_of(stored.settings["name"])),
               get_attname(column.table, column.number, false), qualified_name_of(column.table)),
        errhint("To move it, call shortcode.drop_space first."));
  }
  // A mirror holds no key, so a key that is given now does not count as a change.
  if (const auto key = changes.value_of("key");
      key && stored.source == StoredSpace::Source::mirror) {
    stored.settings.set("key", *key);
  }
  Settings wanted = stored.settings;
  apply(changes, wanted);
  revise_length(wanted, stored.settings, stored.code_column, changes);
  decide_liveness(wanted, changes, false);
  decide_protection(wanted, stored.code_column, changes, false);
  return wanted;
}

// Moves the space to the target of the changes, if a swap of tables has left it behind.
void follow_swap(std::string_view name, const Changes& changes) {
  const auto target = changes.value_of("target");
  const auto wants_move = [&](const StoredSpace& stored) {
    return target && DatumGetObjectId(*target) != stored.code_column.table && is_displaced(stored);
  };
  if (!wants_move(find_space(name))) return;
  const StoredSpace stored =
      lock_own_space(name, [](const StoredSpace&) { return AccessExclusiveLock; });
  if (!wants_move(stored)) return;
  Settings place = stored.with_place();
  changes.apply_to(place);
  const CodeColumn column = lock_target(DatumGetObjectId(*target), place.column("code_column"));
  set_triggers(stored.settings, stored.code_column.table, Triggers::none);
  attach_sequence(stored.settings.sequence(), column);
}

void alter_space(std::string_view name, const Changes& changes) {
  follow_swap(name, changes);
  StoredSpace stored = lock_own_space(name, [&](StoredSpace seen) {
    const Settings wanted = settings_after(changes, seen);
    return lock_for_change(seen, wanted);
  });
  const Settings wanted = settings_after(changes, stored);
  const auto& before = make<Space>(stored.settings, stored.code_column);
  Space& after =
      prepare_space({wanted, stored.code_column, stored.source}, changes, &stored.settings);
  with_no_more_rights_than_owner(stored.code_column.table,
                                 [&] { make_transition(before.generator, after.generator); });
  save_space(after);
  warn_of_new_problems(after, &before.config.settings);
}

// Giving the built-in space another target replaces it, and so counts as a new space.
bool is_new_space(std::string_view name, const Changes& changes) {
  const auto existing = try_find_space(name);
  const auto target = changes.value_of("target");
  return !existing || (is_built_in(*existing) && target &&
                       DatumGetObjectId(*target) != existing->code_column.table);
}

void require_changeable(const char* command) {
  PreventCommandIfReadOnly(command);
  require_updated_extension();
}

}  // namespace

void define_space(std::string_view name, const Changes& changes, Expect expect) {
  require_changeable("defining a space");
  if (expect == Expect::new_space || (expect == Expect::either && is_new_space(name, changes))) {
    if (const auto target = changes.value_of("target")) require_owner(DatumGetObjectId(*target));
    lock_new_name(name);
    // The check is repeated under the lock, so that the second of two concurrent migrations finds
    // the first one's space.
    if (expect == Expect::either && is_new_space(name, changes)) expect = Expect::new_space;
  }
  if (expect == Expect::new_space)
    return create_space(name, changes,
                        makeRangeVar(nullptr, const_cast<char*>(copy_of(name).data()), -1));
  alter_space(name, changes);
}

void drop_space(std::string_view name) {
  require_changeable("shortcode.drop_space()");
  if (find_settings(name) && !try_find_space(name)) {
    // The space's table is gone. Whoever could reuse the name may also delete its settings.
    claim_name(name, std::nullopt);
    return delete_settings(name);
  }

  const auto lock_to_drop = [](const StoredSpace& seen) {
    if (is_built_in(seen)) {
      ereport(
          ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the built-in space \"links\" cannot be dropped"),
          errhint("To replace it, give shortcode.define_space a table of yours as its target."));
    }
    return std::max(ShareRowExclusiveLock,
                    lock_to_set_triggers(seen.settings, seen.code_column.table, Triggers::none));
  };
  const StoredSpace stored = lock_own_space(name, lock_to_drop);
  // Another transaction may have dropped the space meanwhile, and so brought the built-in one back.
  lock_to_drop(stored);
  drop_objects_of(stored);
  forget_pool(name);
  delete_settings(name);
}

void move_links(const RangeVar* target) {
  require_changeable("shortcode.move_links()");
  require_owner(guardian_of_built_in_name());
  lock_name_and_table(kBuiltInSpace, built_in_table(),
                      OidIsValid(built_in_table()) ? AccessExclusiveLock : NoLock);
  auto stored = try_find_space(kBuiltInSpace);
  if (stored && !is_built_in(*stored)) {
    if (stored->code_column.table == RangeVarGetRelid(target, NoLock, true)) return;
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("space \"links\" is already on table %s",
                   qualified_name_of(stored->code_column.table)),
            errhint("Rename that table with ALTER TABLE."));
  }
  if (!stored) {
    // A tool has dropped the moved table, and now runs its migrations again.
    if (!OidIsValid(built_in_table())) return create_space(kBuiltInSpace, {}, target);
    claim_name(kBuiltInSpace, std::nullopt);
    delete_settings(kBuiltInSpace);
    stored = find_space(kBuiltInSpace);
  }

  // The space is not checked, so that a table which was altered can be rescued.
  Settings& settings = stored->settings;
  release_built_in_table(target, settings.sequence());
  if (!settings.is_set("expires_column")) settings.set("expires_column", name_of("expires_at"));
  if (!settings.is_set("history")) settings.set("history", text_of("none"));
  // The columns that are added from now on count as they do in any new space.
  Changes zone;
  if (settings.is_true("zone_given")) zone.set("time_zone", settings.nullable("time_zone"));
  decide_liveness(settings, zone, true);
  remember_table_name(settings, stored->code_column.table);
  settings.set("ignore_case", BoolGetDatum(true));
  save_settings(settings);
  write_mirror(settings);
}

void resync_space(std::string_view name) {
  require_changeable("shortcode.resync()");
  const StoredSpace stored = lock_own_space(
      name, [](const StoredSpace& seen) { return lock_for_change(seen, seen.settings); });
  Space& space = prepare_space(stored, {}, &stored.settings);
  with_no_more_rights_than_owner(stored.code_column.table, [&] {
    space.strategy().recount(space.generator,
                             [&](CodeVisitor visit) { survey_own_codes(space.generator, visit); });
  });
  save_space(space);
}

void register_adopted_space(std::string_view name) {
  if (find_space(name).source != StoredSpace::Source::mirror) return;

  // Only one transaction registers at a time, so that two which use spaces in opposite orders
  // cannot deadlock.
  Lock(Lock::Purpose::adoption, settings_table()).acquire();
  lock_name(name);
  const StoredSpace stored = lock_space(name);
  if (stored.source != StoredSpace::Source::mirror) return;
  auto& space = make<Space>(stored.settings, stored.code_column);
  space.inspect_table();
  space.strategy().on_adopt(space.generator, false);
  save_settings(stored.settings);
}

void take_in_imported_codes(std::string_view name,
                            FunctionRef<void(FunctionRef<void(std::string_view)>)> codes) {
  lock_name(name);
  const StoredSpace stored = lock_space(name);
  auto& space = make<Space>(stored.settings, stored.code_column);
  space.inspect_table();
  space.strategy().on_import(space.generator, [&](CodeVisitor visit) {
    CodeBuffer buffer;
    codes([&](std::string_view code) {
      if (const auto own = own_symbols(space.generator, code, buffer)) visit(*own);
    });
  });
  if (!space.config.settings.agrees_on("occupied", stored.settings))
    save_settings(space.config.settings);
}

void require_owner(Oid table) {
  if (!object_ownercheck(RelationRelationId, table, GetUserId()))
    aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(table));
}

}  // namespace shortcode
