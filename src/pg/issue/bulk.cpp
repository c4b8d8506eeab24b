#include "pg/issue/bulk.h"

#include "pg/space/cache.h"
#include "pg/support/lock.h"

namespace shortcode {
namespace {

constexpr size_t kMaxChunkBytes = 192U << 20U;

Lock turn_at(const Space& space) {
  return {Lock::Purpose::bulk_turn, space.table().id};
}

// Whether the turn must last until commit. Other transactions wait for an uncommitted URL, and for
// any uncommitted code on a shard, so two bulk transactions could otherwise deadlock.
bool keeps_turn(const Space& space) {
  return space.config.reuse || space.table().is_remote;
}

}  // namespace

void with_bulk_turn(std::string_view name, size_t count, FunctionRef<void(Space&)> work) {
  if (count == 0) return with_space_for_rows(name, work);
  const Space& space = open_space(name, Access::write);
  const Lock turn = turn_at(space);

  // If the turn is not kept until commit, it only serves to avoid clashes. A transaction that has
  // written then does not wait for it, because the turn's holder may be waiting for one of that
  // transaction's locks.
  const bool may_wait = keeps_turn(space) || !TransactionIdIsValid(GetTopTransactionIdIfAny());
  if (may_wait) turn.acquire();
  const bool has_turn = may_wait || turn.try_to_acquire();
  with_space_for_rows(name, work);
  if (has_turn) turn.release();
}

void issue_in_turn(Space& space, std::span<Item> batch, OnError on_error, size_t first_element) {
  // Other transactions wait for an uncommitted alias too. So the turn is acquired again and not
  // released, which keeps it until commit.
  const auto is_alias = [](const Item& item) { return item.origin == Item::Origin::alias; };
  if (!batch.empty() && (keeps_turn(space) || std::ranges::any_of(batch, is_alias)))
    turn_at(space).acquire();
  issue(space, batch, on_error, first_element);
}

void issue_in_chunks(Space& space, size_t count, size_t rows_per_chunk, ItemSource source,
                     FunctionRef<void(const Item&)> visit) {
  const size_t bytes_per_item = sizeof(Item) + space.config.growth.max_length;
  for (size_t done = 0; done < count;) {
    with_scratch_memory([&] {
      auto chunk = allocate<Item>(std::min(count - done, rows_per_chunk));
      size_t filled = 0;
      for (size_t bytes = 0; filled < chunk.size() && bytes < kMaxChunkBytes; ++filled) {
        CHECK_FOR_INTERRUPTS();
        bytes += source(chunk[filled]) + bytes_per_item;
      }
      chunk = chunk.first(filled);

      issue_in_turn(space, chunk, OnError::raise, done + 1);
      for (const Item& item : chunk) {
        CHECK_FOR_INTERRUPTS();
        visit(item);
      }
      done += filled;
    });
  }
}

}  // namespace shortcode
