// The extension's own locks. pg_locks shows them as locks on objects of pg_class. CONTRIBUTING.md
// gives the order in which they are taken.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

inline uint32_t hash_of_text(std::string_view text) {
  return hash_bytes(reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
}

// A lock lasts until it is released or the transaction ends.
class Lock {
 public:
  enum class Purpose : uint16_t {
    counter = 1,
    bulk_turn,
    refill_turn,
    pool_entry,
    space_name,
    adoption,
    hold
  };

  Lock(Purpose purpose, Oid object, LOCKMODE mode = ExclusiveLock) : mode_(mode) {
    SET_LOCKTAG_OBJECT(tag_, MyDatabaseId, RelationRelationId, object,
                       static_cast<uint16_t>(purpose));
  }

  static Lock on_space_name(std::string_view name) {
    return {Purpose::space_name, hash_of_text(name)};
  }

  // This is PostgreSQL's own lock on the relation. Unlike LockRelationOid, taking it processes no
  // invalidations.
  static Lock on_relation(Oid relation, LOCKMODE mode) {
    Lock lock(Purpose{}, relation, mode);
    SET_LOCKTAG_RELATION(lock.tag_, MyDatabaseId, relation);
    return lock;
  }

  void acquire() const { LockAcquire(&tag_, mode_, false, false); }
  [[nodiscard]] bool try_to_acquire() const {
    return LockAcquire(&tag_, mode_, false, true) != LOCKACQUIRE_NOT_AVAIL;
  }
  void release() const { LockRelease(&tag_, mode_, false); }

 private:
  LOCKTAG tag_{};
  LOCKMODE mode_;
};

}  // namespace shortcode
