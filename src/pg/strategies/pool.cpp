// Codes that refill made ahead, and random ones when there are none to take.
#include "pg/space/pool.h"

#include "pg/strategies/drawing.h"
#include "pg/support/memory.h"

namespace shortcode {
namespace {

// Until it is vacuumed, a drained pool is slow to search. Such a search is not repeated at once.
constexpr TimestampTz kSlowSearch = 500;  // microseconds
constexpr int kRestPerSearch = 20;

// Gives the requests that are left.
Requests take_from_pool(Space& space, Pool& pool, Requests requests) {
  const TimestampTz start = GetCurrentTimestamp();
  if (IsolationUsesXactSnapshot() || start < space.pool_empty_until) return requests;
  const size_t wanted = requests.size();
  pool.take([&](std::string_view code) {
    // A taker that rolls back can return a code that a change of settings has since outdated.
    const auto length = static_cast<int>(code.size());
    CodeBuffer buffer;
    if (length >= space.growth.min_length && length <= space.growth.max_length &&
        own_spelling(space, code, buffer) == code) {
      std::ranges::copy(code, requests.front()->candidate(length).begin());
      requests = requests.subspan(1);
    }
    return !requests.empty();
  });
  if (requests.size() == wanted) {
    const TimestampTz spent = GetCurrentTimestamp() - start;
    if (spent > kSlowSearch) space.pool_empty_until = start + spent * kRestPerSearch;
  }
  return requests;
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
    const Requests left = take_from_pool(space, pool, requests);
    if (!left.empty()) draw_around_pool(space, pool, left);
  });
}

}  // namespace

const Strategy kPool = {.name = "pool",
                        .propose = propose,
                        .catch_up = drawing::recount,
                        .progress = drawing::progress,
                        .uses_pool = true};

}  // namespace shortcode
