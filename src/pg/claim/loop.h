// The claim loop, which every strategy and every way of making a code goes through.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// Leaves each request settled, clashed or doubtful. It may reorder them.
using Claim = FunctionRef<void(Requests)>;

// Proposes, filters and claims candidates until every request is settled. Reorders `requests`.
void settle(Space& space, Propose propose, Requests requests, Claim claim);

struct Batch {
  std::span<Request> requests;  // in the order asked
  Requests pending;             // the same, for the loop to reorder
};

Batch make_batch(const Space& space, size_t count);

}  // namespace shortcode
