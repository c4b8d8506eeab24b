// Codes that refill made ahead, and random ones when there are none to take.
#include "pg/space/pool.h"

#include "pg/strategies/drawing.h"
#include "pg/support/memory.h"

namespace shortcode {
namespace {

// Until it is vacuumed, a drained pool is slow to search. Such a search is not repeated at once.
constexpr TimestampTz kSlowSearch = 500;  // microseconds
constexpr int kRestPerSearch = 20;

bool take_from_pool(Space& space, Pool& pool, Request& request) {
  const TimestampTz start = GetCurrentTimestamp();
  if (start < space.pool_empty_until) return false;
  while (const auto code = pool.take()) {
    // A taker that rolls back can return a code that a change of settings has since outdated.
    const auto length = static_cast<int>(code->size());
    if (length < space.growth.min_length || length > space.growth.max_length ||
        space.alphabet.find_stranger(*code)) {
      continue;
    }
    std::ranges::copy(*code, request.candidate(length).begin());
    return true;
  }
  const TimestampTz spent = GetCurrentTimestamp() - start;
  if (spent > kSlowSearch) space.pool_empty_until = start + spent * kRestPerSearch;
  return false;
}

// Each code passes through the pool, so that it is not one on lease and no refill adds it now.
void draw_around_pool(Space& space, Pool& pool, Requests requests) {
  kRandom.propose(space, requests);
  const auto rows = allocate<ItemPointerData>(requests.size());
  size_t count = 0;
  for (Request* request : requests) {
    CHECK_FOR_INTERRUPTS();
    if (const auto row = pool.enter(request->code, Pool::State::leased)) {
      rows[count++] = *row;
    } else {
      request->code = {};
    }
  }
  pool.withdraw(rows.first(count));
  pfree(rows.data());
}

void propose(Space& space, Requests requests) {
  with_pool(space.name, [&](Pool& pool) {
    size_t served = 0;
    if (!IsolationUsesXactSnapshot()) {
      while (served < requests.size() && take_from_pool(space, pool, *requests[served])) ++served;
    }
    if (served < requests.size()) draw_around_pool(space, pool, requests.subspan(served));
  });
}

}  // namespace

const Strategy kPool = {.name = "pool",
                        .propose = propose,
                        .catch_up = drawing::recount,
                        .progress = drawing::progress};

}  // namespace shortcode
