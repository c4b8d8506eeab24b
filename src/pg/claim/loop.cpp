#include "pg/claim/loop.h"

#include "pg/claim/taken.h"
#include "pg/space/pool.h"
#include "pg/support/memory.h"

namespace shortcode {
namespace {

using State = Request::State;

constexpr int kMaxSkips = 300'000;

// Codes stay out on lease after a space has stopped using its pool.
bool is_left_in_pool(const Space& space, std::string_view code) {
  return space.has_pooled_codes && !space.strategy->uses_pool &&
         with_pool(space.name, [&](Pool& pool) { return pool.holds(code); });
}

State screen(Space& space, const Request& request) {
  if (request.code.empty()) return State::clashed;
  if (space.blocked.find_fragment_end(request.code)) return State::blocked;
  if (space.reserved.contains(request.code)) return State::reserved;
  if (is_left_in_pool(space, request.code)) return State::clashed;

  // After one clash a counter is likely inside a run of imported codes, and a look costs far less
  // than a failed insert. Only "taken" is trusted.
  if (request.clashes > 0 && space.strategy->is_ordered() && is_taken(space, request.code)) {
    return State::clashed;
  }
  return State::proposed;
}

void count_setback(const Space& space, Request& request) {
  if (request.state == State::clashed) {
    ++request.clashes;
    ++request.clashes_at_length;
    request.skips = 0;
  } else if (request.state != State::doubtful && ++request.skips >= kMaxSkips) {
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("space \"%s\" has no code that its word lists allow", space.name),
            errdetail("%d codes in a row were reserved or blocked.", kMaxSkips),
            errhint("Shorten the lists, or change the alphabet, with shortcode.alter_space."));
  }
}

void find_acceptable_candidate(Space& space, Propose propose, Request* request) {
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    ++request->candidates;
    request->state = screen(space, *request);
    if (request->state == State::proposed) return;
    count_setback(space, *request);
    propose(space, {&request, 1});
  }
}

}  // namespace

void settle(Space& space, Propose propose, Requests requests, Claim claim) {
  while (!requests.empty()) {
    propose(space, requests);
    for (Request* request : requests) find_acceptable_candidate(space, propose, request);
    claim(requests);

    size_t unsettled = 0;
    for (Request* request : requests) {
      if (request->state == State::settled) continue;
      count_setback(space, *request);
      requests[unsettled++] = request;
    }
    requests = requests.first(unsettled);
  }
}

Batch make_batch(const Space& space, size_t count) {
  const Batch batch{allocate<Request>(count), allocate<Request*>(count)};
  const size_t room = space.growth.max_length;
  const std::span<char> rooms = allocate<char>(count * room);
  for (size_t i = 0; i < count; ++i) {
    batch.requests[i].room = &rooms[i * room];
    batch.pending[i] = &batch.requests[i];
  }
  return batch;
}

}  // namespace shortcode
