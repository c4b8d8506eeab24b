#include "pg/space/locks.h"

#include "pg/store/table/partitions.h"
#include "pg/support/lock.h"

namespace shortcode {

void lock_name(std::string_view name) {
  Lock::on_space_name(name).acquire();
  AcceptInvalidationMessages();
}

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

}  // namespace shortcode
