#include "pg/space/cache.h"

#include "pg/space/fitness.h"
#include "pg/space/pool.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <tcop/utility.h>
#include <utils/hsearch.h>
#include <utils/inval.h>
}

namespace shortcode {
namespace {

struct Entry {
  NameData name;
  Oid table;
  Oid sequence;
  Space* space;  // nullptr until loaded
  bool is_stale;

  [[nodiscard]] bool is_usable() const { return space != nullptr && !is_stale; }
};

HTAB* entries = nullptr;
Oid watched_settings = InvalidOid;

// Counts the changes that may touch any space, so that one during a load is noticed too.
uint64_t general_changes = 0;

void note_change(Datum /*unused*/, Oid relation) {
  const bool is_general = !OidIsValid(relation) || relation == watched_settings;
  if (is_general) ++general_changes;
  HASH_SEQ_STATUS scan;
  hash_seq_init(&scan, entries);
  while (auto* entry = static_cast<Entry*>(hash_seq_search(&scan))) {
    if (is_general || relation == entry->table || relation == entry->sequence) {
      entry->is_stale = true;
    }
  }
}

void start_cache() {
  HASHCTL shape{};
  shape.keysize = sizeof(NameData);
  shape.entrysize = sizeof(Entry);
  entries = hash_create("shortcode spaces", 16, &shape, HASH_ELEM | HASH_STRINGS);
  CacheRegisterRelcacheCallback(note_change, 0);
  CacheRegisterSyscacheCallback(
      NAMESPACEOID, [](Datum, int, uint32) { note_change(0, InvalidOid); }, 0);
}

void retire_stale_entries() {
  HASH_SEQ_STATUS scan;
  hash_seq_init(&scan, entries);
  while (auto* entry = static_cast<Entry*>(hash_seq_search(&scan))) {
    if (entry->is_usable()) continue;
    // A call further up the stack, as when a trigger makes a code, may still be using it.
    if (entry->space != nullptr)
      MemoryContextSetParent(entry->space->context, TopTransactionContext);
    hash_search(entries, &entry->name, HASH_REMOVE, nullptr);
  }
}

Entry& load(std::string_view name, const NameData& key, LOCKMODE mode) {
  watched_settings = settings_table();
  const uint64_t changes_before = general_changes;
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "shortcode space", ALLOCSET_DEFAULT_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(context);
  const StoredSpace stored = lock_space(name, mode, [](Oid) {});

  auto& entry = *static_cast<Entry*>(hash_search(entries, &key, HASH_ENTER, nullptr));
  entry.table = stored.code_column.table;
  entry.sequence = stored.settings.sequence();
  entry.space = nullptr;
  entry.is_stale = general_changes != changes_before;

  Space& space = make_space(stored.settings, stored.code_column);
  space.table = inspect_table(stored.code_column, space.url_column);
  MemoryContextSwitchTo(caller);
  MemoryContextSetParent(context, CacheMemoryContext);
  entry.space = &space;
  return entry;
}

void require_rights(const Space& space, Access access) {
  if (!caller_may_use_schema(space.table.schema)) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(space.table.schema));
  }
  if (caller_may(space.code_column, ACL_SELECT) &&
      (access == Access::read || caller_may(space.code_column, ACL_INSERT))) {
    return;
  }
  ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
          errmsg("permission denied for table %s", get_rel_name(space.table.id)),
          errdetail("Space \"%s\" needs %s on %s for this.", space.name,
                    access == Access::read ? "SELECT" : "SELECT and INSERT", space.table.name));
}

Space& find_and_lock(std::string_view name, LOCKMODE mode) {
  if (entries == nullptr) start_cache();
  if (name.size() >= NAMEDATALEN) find_space(name);  // which reports it as unknown
  NameData key{};
  name.copy(key.data, sizeof key.data - 1);

  // A lock that is already held would not bring the news.
  AcceptInvalidationMessages();
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    auto* entry = static_cast<Entry*>(hash_search(entries, &key, HASH_FIND, nullptr));
    if (entry == nullptr || !entry->is_usable()) {
      retire_stale_entries();
      entry = &load(name, key, mode);
    }
    LockRelationOid(entry->table, mode);
    if (!entry->is_stale) return *entry->space;
  }
}

void prepare_for_writing(Space& space) {
  require_fit_for_writing(space);
  space.has_pooled_codes = with_pool(space.name, [](Pool& pool) { return !pool.is_unused(); });
  MemoryContext caller = MemoryContextSwitchTo(space.context);
  space.bare_layout = find_bare_layout(space.table);
  MemoryContextSwitchTo(caller);
  space.is_fit_for_writing = true;
}

}  // namespace

Space& open_space(std::string_view name, Access access) {
  if (access == Access::write) PreventCommandIfReadOnly("INSERT");
  Space& space = find_and_lock(name, access == Access::write ? RowExclusiveLock : AccessShareLock);
  require_rights(space, access);
  if (access == Access::write && !space.is_fit_for_writing) prepare_for_writing(space);
  return space;
}

StoredSpace find_space(std::string_view name) {
  // The second look tells a table that is gone from a space that has just moved to another.
  for (Oid missing = InvalidOid;; AcceptInvalidationMessages()) {
    const auto settings = name.size() < NAMEDATALEN ? find_settings(name) : std::nullopt;
    if (!settings) {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
              errmsg("space \"%s\" does not exist", excerpt(name)),
              errhint("The view shortcode.spaces lists those that do."));
    }
    const Oid sequence = settings->sequence();
    if (const auto column = find_code_column(sequence)) return {*settings, *column};
    if (sequence == missing) {
      ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
              errmsg("the table of space \"%s\" no longer exists", excerpt(name)),
              errdetail("It was dropped, or its code column or that column's sequence was."),
              errhint("shortcode.create_space can use the name again."));
    }
    missing = sequence;
  }
}

StoredSpace lock_space(std::string_view name, LOCKMODE mode, FunctionRef<void(Oid table)> check) {
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    const StoredSpace stored = find_space(name);
    check(stored.code_column.table);
    LockRelationOid(stored.code_column.table, mode);
    if (find_code_column(stored.settings.sequence()) == stored.code_column) return stored;
  }
}

bool caller_may(CodeColumn column, AclMode right) {
  return pg_class_aclcheck(column.table, GetUserId(), right) == ACLCHECK_OK ||
         pg_attribute_aclcheck(column.table, column.number, GetUserId(), right) == ACLCHECK_OK;
}

}  // namespace shortcode
