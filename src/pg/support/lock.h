// The extension's own locks. pg_locks shows them as locks on objects of pg_class. CONTRIBUTING.md
// gives the order in which they are taken.
#pragma once

#include "pg/postgres.h"

extern "C" {
#include <common/hashfn.h>
#include <storage/lock.h>
}

namespace shortcode {

// One lasts until it is released or the transaction ends.
class Lock {
 public:
  enum class Purpose : uint16_t {
    counter = 1,
    bulk_turn,
    refill_turn,
    pool_entry,
    space_name,
    adoption
  };

  Lock(Purpose purpose, Oid object, LOCKMODE mode = ExclusiveLock) : mode_(mode) {
    SET_LOCKTAG_OBJECT(tag_, MyDatabaseId, RelationRelationId, object,
                       static_cast<uint16_t>(purpose));
  }

  static Lock on_space_name(std::string_view name) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(name.data());
    return {Purpose::space_name, hash_bytes(bytes, static_cast<int>(name.size()))};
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
