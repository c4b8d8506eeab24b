// Loading a space reads the registry and many catalogs, which costs far more than making a code. So
// each backend keeps the spaces that it has used. The hard part is that a call must never act on
// settings, or on a picture of the table, that a committed change has outdated.
//
// We learn of changes as the relcache does, from invalidation messages. Saving any space's settings
// invalidates the registry's relcache entry, and DDL invalidates the table, partition, sequence or
// history that it touches. Two changes leave the table's entry alone, so we watch the syscaches for
// them: a change to a column's domain, and another table taking a name that ours once had. Two more
// could come from any relation: a missing history_table may be made, and a restore may replace the
// empty built-in space by writing a mirror, which sends no message of its own. A space that waits
// for one of those goes stale at every message.
//
// A message can be processed whenever a lock is taken, so also in the middle of a call. The
// callbacks therefore only mark a space as stale. A call finds its space, locks the table, and then
// looks at the mark. DDL sends its messages before it releases its locks, so a space that is not
// stale by then describes the table that we hold. Otherwise the call loads the space again.
//
// Loading takes locks too, so a change can arrive halfway through it. A space gets its entry before
// its table is inspected, so that the callbacks can mark it. For the time before that, a counter
// records the changes that could affect any space. If loading fails, the entry stays behind as not
// loaded, and is treated as a stale one.
//
// A stale space cannot be freed at once. A trigger or a default may make a code in the middle of
// another call, which is still using the old space further up the stack. So the next load only
// retires it, by taking it out of the hash table, and its last user frees it. A use ends when the
// user's memory context is reset, because an error also causes that, while it skips destructors.
#include "pg/space/cache.h"

#include "pg/settings/registry.h"
#include "pg/space/definition.h"
#include "pg/space/fitness.h"
#include "pg/space/preparation.h"
#include "pg/space/stored.h"

namespace shortcode {
namespace {

struct Entry {
  NameData name;
  Space* space;
};

HTAB* entries = nullptr;
Oid watched_settings = InvalidOid;
Oid watched_node_role = InvalidOid;
uint64_t general_changes = 0;  // those that may affect any space

template <typename Visit>
void for_each_entry(Visit visit) {
  HASH_SEQ_STATUS scan;
  hash_seq_init(&scan, entries);
  while (auto* entry = static_cast<Entry*>(hash_seq_search(&scan))) visit(*entry);
}

void note_relcache_change(Datum /*unused*/, Oid relation) {
  const bool is_general =
      !OidIsValid(relation) || relation == watched_settings || relation == watched_node_role;
  if (is_general) ++general_changes;
  for_each_entry([&](const Entry& entry) {
    Space& space = *entry.space;
    const History& history = space.store.history_table;
    space.generator.is_stale |= is_general || space.may_be_claimed || history.is_missing() ||
                                relation == history.table.id || relation == space.config.sequence ||
                                space.table().has_part(relation);
  });
}

void note_syscache_change(Datum /*unused*/, SysCacheIdentifier cache, uint32 hash) {
  for_each_entry([&](const Entry& entry) {
    Space& space = *entry.space;
    const List* watched = cache == TYPEOID ? space.table().domain_hashes : space.former_name_hashes;
    space.generator.is_stale |= hash == 0 || list_member_oid(watched, hash);
  });
}

void start_cache() {
  HASHCTL shape{};
  shape.keysize = sizeof(NameData);
  shape.entrysize = sizeof(Entry);
  entries = hash_create("shortcode spaces", 16, &shape, HASH_ELEM | HASH_STRINGS);
  CacheRegisterRelcacheCallback(note_relcache_change, 0);
  for (const auto catalog : {TYPEOID, RELNAMENSP})
    CacheRegisterSyscacheCallback(catalog, note_syscache_change, 0);
  // A space remembers the names of schemas, and which functions are volatile.
  for (const auto catalog : {NAMESPACEOID, PROCOID}) {
    CacheRegisterSyscacheCallback(
        catalog, [](Datum, SysCacheIdentifier, uint32) { note_relcache_change(0, InvalidOid); }, 0);
  }
}

void free_if_unused(Space& space) {
  if (space.is_retired && space.users == 0) MemoryContextDelete(space.store.context);
}

void use_until_reset_of(MemoryContext context, Space& space) {
  const auto release = [](void* used) {
    --static_cast<Space*>(used)->users;
    free_if_unused(*static_cast<Space*>(used));
  };
  on_reset_of(context, release, &space);
  ++space.users;
}

// A space whose plan cache is full is loaded again, so that the cache fills with the plans now in
// use.
bool is_usable(const Space& space) {
  return !space.generator.is_stale && space.is_loaded && !space.store.queries.is_full();
}

void retire_unusable_entries() {
  for_each_entry([](Entry& entry) {
    Space& space = *entry.space;
    if (is_usable(space)) return;
    hash_search(entries, &entry.name, HASH_REMOVE, nullptr);
    space.generator.is_stale = space.is_retired = true;
    free_if_unused(space);
  });
}

NameData key_for(std::string_view name) {
  NameData key{};
  name.copy(key.data, sizeof key.data - 1);
  return key;
}

Space* find_usable(std::string_view name) {
  if (entries == nullptr || name.size() >= NAMEDATALEN) return nullptr;
  const NameData key = key_for(name);
  const auto* entry = static_cast<Entry*>(hash_search(entries, &key, HASH_FIND, nullptr));
  return entry != nullptr && is_usable(*entry->space) ? entry->space : nullptr;
}

Space& load(std::string_view name) {
  if (entries == nullptr) start_cache();
  retire_unusable_entries();
  watched_settings = settings_table();
  watched_node_role = node_role_catalog();
  const uint64_t changes_before = general_changes;
  const StoredSpace stored = lock_space(name);
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "shortcode space", ALLOCSET_SMALL_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(context);
  auto& space = make<Space>(stored.settings, stored.code_column);
  use_until_reset_of(caller, space);

  const NameData key = key_for(name);
  static_cast<Entry*>(hash_search(entries, &key, HASH_ENTER, nullptr))->space = &space;
  MemoryContextSetParent(context, CacheMemoryContext);
  space.generator.reopen = [](const Generator& stale) -> Generator& {
    return open_space_if(stale.config.name, Access::write, [](const Space&) {}).generator;
  };
  space.generator.is_stale = general_changes != changes_before;
  space.is_adopted = stored.source == StoredSpace::Source::mirror;
  space.may_be_claimed =
      stored.source == StoredSpace::Source::built_in && is_built_in_table_empty();
  space.former_name_hashes = hashes_of_former_names(stored);
  require_not_displaced(stored);
  space.inspect_table();
  space.is_loaded = true;

  // The lock is released because a writer goes on to take a stronger one. Waiting for that while
  // holding this one could deadlock with a migration.
  UnlockRelationOid(stored.code_column.table, AccessShareLock);
  MemoryContextSwitchTo(caller);
  return space;
}

Space& find_and_lock(std::string_view name, LOCKMODE mode) {
  // Taking a lock we already hold does not process invalidations.
  AcceptInvalidationMessages();
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    Space* space = find_usable(name);
    if (space == nullptr) space = &load(name);
    // Registering locks the space's name. It comes before the lock on the table, because whoever
    // holds the name may be waiting for the table.
    if (mode == RowExclusiveLock && space->is_adopted &&
        space->strategy().registers_on_first_write) {
      register_adopted_space(name);
      space->generator.is_stale = true;
      continue;
    }
    LockRelationOid(space->code_column.table, mode);
    if (space->store.history_table.is_readable)
      LockRelationOid(space->store.history_table.table.id, AccessShareLock);
    if (!space->generator.is_stale) return *space;
  }
}

const char* command_of(Access change) {
  return change == Access::write ? "INSERT" : "UPDATE";
}

void require_rights(const Space& space, Access access) {
  const Table& table = space.table();
  if (object_aclcheck(NamespaceRelationId, table.schema, GetUserId(), ACL_USAGE) != ACLCHECK_OK) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(table.schema));
  }
  const AclMode change = access == Access::write ? ACL_INSERT : ACL_UPDATE;
  const AclMode rights = access == Access::read ? ACL_SELECT : ACL_SELECT | change;
  // An update finds its rows by ctid, and reading ctid needs SELECT on the whole table.
  const bool may_find_rows = access != Access::update ||
                             pg_class_aclcheck(table.id, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
  if (may_find_rows && caller_may(table.id, table.code.number, rights)) return;
  ereport(
      ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
      errmsg("permission denied for table %s", get_rel_name(table.id)),
      errdetail("Space \"%s\" needs %s on %s for this.", space.config.name,
                access == Access::read ? "SELECT" : psprintf("SELECT and %s", command_of(access)),
                table.name));
}

void open_for_writing(Space& space) {
  Store& store = space.store;
  with_no_more_rights_than_owner(store.table.id, [&] {
    require_fit_for_writing(space);
    store.writer = in_context(store.context, [&] { return &make<Writer>(store.reader); });
  });
  catch_up_with_table(space);
}

}  // namespace

const Space* find_cached(std::string_view name) {
  return find_usable(name);
}

Space& open_space(std::string_view name, Access access) {
  return open_space_if(name, access, [&](const Space& space) { require_rights(space, access); });
}

Space& open_space_if(std::string_view name, Access access, FunctionRef<void(const Space&)> check) {
  const bool writes = access != Access::read;
  if (writes) PreventCommandIfReadOnly(command_of(access));
  Space& space = find_and_lock(name, writes ? RowExclusiveLock : AccessShareLock);
  use_until_reset_of(CurrentMemoryContext, space);
  check(space);
  if (writes && space.store.writer == nullptr) open_for_writing(space);
  return space;
}

}  // namespace shortcode
