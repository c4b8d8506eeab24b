#include "pg/strategies/counting.h"

#include "pg/space/survey.h"
#include "pg/space/tickets.h"

extern "C" {
#include <utils/hsearch.h>
}

namespace shortcode::counting {
namespace {

// Gaps of up to this many tickets are always crossed, and gaps of twice as many never.
constexpr int64_t kStretch = 1U << 20U;

struct Stretch {
  int64_t index;
  int64_t last_ticket;
};

HTAB* survey_stretches(const Space& space, TicketOf ticket_of) {
  HASHCTL shape{};
  shape.keysize = sizeof(int64_t);
  shape.entrysize = sizeof(Stretch);
  shape.hcxt = CurrentMemoryContext;
  HTAB* stretches =
      hash_create("shortcode stretches", 64, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
  survey_codes(space, [&](std::string_view code) {
    const auto ticket = ticket_of(code);
    if (!ticket) return;
    const int64_t index = *ticket / kStretch;
    bool is_known = false;
    auto* stretch = static_cast<Stretch*>(hash_search(stretches, &index, HASH_ENTER, &is_known));
    stretch->last_ticket = is_known ? std::max(stretch->last_ticket, *ticket) : *ticket;
  });
  return stretches;
}

}  // namespace

bool propose(const Space& space, Requests requests, const Numbering& numbering, int64_t floor) {
  for (const Request* request : requests) {
    if (request->state != Request::State::blocked) continue;
    const auto unblocked = numbering.first_unblocked(request->ticket, space.blocked);
    if (!unblocked) return false;
    floor = std::max(floor, *unblocked);
  }
  int64_t ticket = take_tickets(space, std::ssize(requests), floor);
  CodeBuffer buffer;
  for (Request* request : requests) {
    request->ticket = ticket++;
    const auto code = numbering.spell(request->ticket, buffer);
    if (!code) return false;
    std::ranges::copy(*code, request->candidate(code->size()).begin());
  }
  return true;
}

void catch_up(const Space& space, TicketOf ticket_of, NextUsable next_usable) {
  HTAB* stretches = survey_stretches(space, ticket_of);
  int64_t next = peek_ticket(space);
  for (int64_t before = -1; next != before;) {
    CHECK_FOR_INTERRUPTS();
    before = next;
    const int64_t here = next_usable(next) / kStretch;
    for (const int64_t index : {here, here + 1}) {
      const auto* stretch =
          static_cast<Stretch*>(hash_search(stretches, &index, HASH_FIND, nullptr));
      if (stretch != nullptr) next = std::max(next, stretch->last_ticket + 1);
    }
  }
  hash_destroy(stretches);
  skip_tickets_below(space, next);
}

Progress progress(const Space& space, int length, Uint128 first, std::optional<Uint128> end) {
  const int64_t next = peek_ticket(space);
  Progress progress{length, std::max<int64_t>(next - space.blocks.position_from(first), 0), {}};
  const int64_t last = end ? space.blocks.position_from(*end) : INT64_MAX;
  if (last != INT64_MAX) progress.until_growth = std::max<int64_t>(last - next, 0);
  return progress;
}

void report_exhausted(const Space& space) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" is full", space.name),
          errdetail("Its counter has no usable code left within its greatest length, %d.",
                    space.growth.max_length),
          errhint("Raise max_length, or block fewer fragments, with shortcode.alter_space."));
}

}  // namespace shortcode::counting
