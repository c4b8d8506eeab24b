#include "pg/strategies/counting.h"

#include "pg/strategies/candidates.h"
#include "pg/strategies/tickets.h"

namespace shortcode::counting {
namespace {

// A recount always crosses a gap of up to this many tickets between codes, and never one of twice
// as many.
constexpr int64_t kStretch = 1U << 20U;

struct Stretch {
  int64_t index;
  int64_t last_ticket;
};

HTAB* survey_stretches(CodeSource codes, TicketOf ticket_of) {
  HASHCTL shape{};
  shape.keysize = sizeof(int64_t);
  shape.entrysize = sizeof(Stretch);
  shape.hcxt = CurrentMemoryContext;
  HTAB* stretches =
      hash_create("shortcode stretches", 64, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
  codes([&](std::string_view code) {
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

std::optional<int64_t> first_unblocked(const Config& config, const Numbering& numbering,
                                       int64_t ticket) {
  return numbering.first_unblocked(ticket, config.blocked, [] { CHECK_FOR_INTERRUPTS(); });
}

int64_t last_ticket_for(const Config& config, Items items) {
  const int64_t others = std::ssize(items) - 1;
  return std::min(peek_ticket(config), INT64_MAX - others) + others;
}

void lease(Generator& generator, int count, CodeVisitor visit) {
  require_logged(generator.config, generator.config.sequence);
  // In a space with scopes, a leased code's scope is not known yet, so the code cannot be probed.
  const Claim claim_unseen = [](Generator&, Items items) {
    for (Item* item : items) item->state = Item::State::assigned;
  };
  reserve_codes(generator, propose_by_strategy, count,
                generator.store.table.scope ? claim_unseen : claim_if_free, visit);
  if (count > 0) make_tickets_durable(generator.config);
}

bool propose(const Config& config, Items items, const Numbering& numbering, int64_t floor) {
  for (const Item* item : items) {
    if (item->state != Item::State::blocked) continue;
    const auto unblocked = first_unblocked(config, numbering, item->attempts.ticket);
    if (!unblocked) return false;
    floor = std::max(floor, *unblocked);
  }
  CodeBuffer buffer;
  // A batch that cannot fit must not use up the tickets that are left.
  if (items.size() > 1 && !numbering.spell(last_ticket_for(config, items), buffer)) return false;
  int64_t ticket = take_tickets(config, items, floor);
  for (Item* item : items) {
    CHECK_FOR_INTERRUPTS();
    item->attempts.ticket = ticket++;
    const auto code = numbering.spell(item->attempts.ticket, buffer);
    if (!code) return false;
    write_candidate(config, *item, static_cast<int>(code->size()),
                    [&](std::span<char> symbols) { code->copy(symbols.data(), symbols.size()); });
  }
  return true;
}

void recount(const Config& config, CodeSource codes, TicketOf ticket_of, NextUsable next_usable) {
  HTAB* stretches = survey_stretches(codes, ticket_of);
  int64_t next = peek_ticket(config);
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
  take_by_setval(config, 0, next);
}

Progress progress(const Config& config, int length, bool is_last, Uint128 first,
                  std::optional<Uint128> end) {
  const int64_t next = peek_ticket(config);
  Progress progress{length, std::max<int64_t>(next - config.blocks.ticket_from(first), 0), {}};
  const int64_t last = end ? config.blocks.ticket_from(*end) : INT64_MAX;
  if (last != INT64_MAX)
    (is_last ? progress.until_full : progress.until_growth) = std::max<int64_t>(last - next, 0);
  return progress;
}

void report_exhausted(const Config& config) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" is full", config.name),
          errdetail("Its counter has no usable code left within its greatest length, %d.",
                    config.growth.max_length),
          errhint("%s, or block fewer fragments.", config.way_to_longer_codes()));
}

}  // namespace shortcode::counting
