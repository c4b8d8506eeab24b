#include "pg/claim/ahead.h"

#include "pg/claim/loop.h"
#include "pg/claim/taken.h"
#include "pg/space/pool.h"
#include "pg/space/tickets.h"
#include "pg/support/memory.h"

extern "C" {
#include <utils/inval.h>
}

namespace shortcode {
namespace {

using State = Request::State;

constexpr int64_t kBatchSize = 10'000;

void claim_if_free(Space& space, Requests requests) {
  for (Request* request : requests) request->state = State::settled;
  mark_taken(space, requests);
}

// The pool first: a code that has just left it for the table is then seen in one or the other.
void claim_in_pool(Space& space, Requests requests, Pool::State state) {
  with_pool(space.name, [&](Pool& pool) {
    for (Request* request : requests) {
      auto row = pool.enter(request->code, state);
      const bool is_free = row && !is_taken(space, request->code);
      if (row && !is_free) pool.withdraw({&*row, 1});
      request->state = is_free ? State::settled : State::clashed;
    }
  });
}

void settle_in_batches(Space& space, Propose propose, int64_t count, Claim claim,
                       FunctionRef<void(std::string_view)> visit) {
  for (int64_t left = count; left > 0; left -= kBatchSize) {
    with_scratch_memory([&] {
      const Batch batch = make_batch(space, std::min(left, kBatchSize));
      settle(space, propose, batch.pending, claim);
      for (const Request& request : batch.requests) visit(request.code);
    });
  }
}

}  // namespace

std::string_view next_code(Space& space) {
  const Batch batch = make_batch(space, 1);
  settle(space, space.strategy->propose, batch.pending,
         [&](Requests requests) { claim_if_free(space, requests); });
  return batch.requests[0].code;
}

void lease_codes(Space& space, int count, FunctionRef<void(std::string_view)> visit) {
  const auto claim = [&](Requests requests) {
    if (space.strategy->is_ordered()) return claim_if_free(space, requests);
    claim_in_pool(space, requests, Pool::State::leased);
  };
  settle_in_batches(space, space.strategy->propose, count, claim, visit);
  if (count > 0) make_tickets_durable(space);
}

int64_t refill_pool(Space& space, int count) {
  const int64_t missing =
      count - with_pool(space.name, [](Pool& pool) { return pool.count(Pool::State::free); });
  if (missing <= 0) return 0;
  settle_in_batches(
      space, kRandom.propose, missing,
      [&](Requests requests) { claim_in_pool(space, requests, Pool::State::free); },
      [](std::string_view) {});

  // Backends that remember the pool as empty forget that.
  if (missing == count) CacheInvalidateRelcacheByRelid(space.sequence);
  CommandCounterIncrement();
  return missing;
}

}  // namespace shortcode
