#include "pg/strategies/candidates.h"

#include "pg/store/probe.h"

namespace shortcode {
namespace {

using State = Item::State;

constexpr int kMaxSkips = 300'000;
constexpr int64_t kCodesAtOnce = 10'000;

State screen(const Generator& generator, std::string_view code) {
  if (code.empty()) return State::clashed;
  const State state = screen_words(generator.config, code);
  const bool is_withheld =
      state == State::proposed && generator.strategy.is_withheld(generator, code);
  return is_withheld ? State::clashed : state;
}

void count_setback(const Config& config, Item& item) {
  Attempts& attempts = item.attempts;
  if (item.state == State::clashed) {
    ++attempts.clashes;
    ++attempts.clashes_at_length;
    attempts.skips = 0;
  } else if (item.state != State::unconfirmed && ++attempts.skips >= kMaxSkips) {
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("space \"%s\" has no code that its word lists allow", config.name),
            errdetail("%d codes in a row were reserved or blocked.", kMaxSkips),
            errhint("Shorten the lists, or change the alphabet, with shortcode.alter_space."));
  }
}

void settle(Generator& generator, Propose propose, std::span<Item> batch, Claim claim) {
  for (Items items = pointers_to(batch); !items.empty();
       items = count_setbacks(generator.config, items)) {
    propose_candidates(generator, propose, items);
    claim(generator, items);
  }
}

}  // namespace

State screen_words(const Config& config, std::string_view code) {
  if (config.blocked.find_fragment_end(code)) return State::blocked;
  return config.reserved.contains(code) ? State::reserved : State::proposed;
}

void propose_candidates(Generator& generator, Propose propose, Items items) {
  propose(generator, items);
  for (Item* item : items) {
    for (;;) {
      CHECK_FOR_INTERRUPTS();
      ++item->attempts.candidates;
      item->state = screen(generator, item->code);
      if (item->state == State::proposed) break;
      count_setback(generator.config, *item);
      propose(generator, {&item, 1});
    }
  }
}

Items count_setbacks(const Config& config, Items items) {
  const Items left = gather(items, [](const Item& item) { return !item.is_done(); });
  for (Item* item : left) count_setback(config, *item);
  return left;
}

void claim_if_free(Generator& generator, Items items) {
  for (Item* item : items) item->state = State::settled;
  mark_taken(generator.store, items);
}

void reserve_codes(Generator& generator, Propose propose, int64_t count, Claim claim,
                   CodeVisitor visit) {
  for (int64_t left = count; left > 0; left -= kCodesAtOnce) {
    with_scratch_memory([&] {
      const auto batch = allocate<Item>(std::min(left, kCodesAtOnce));
      settle(generator, propose, batch, claim);
      for (const Item& item : batch) visit(item.code);
    });
  }
}

std::string_view next_free_code(Generator& generator) {
  const auto batch = allocate<Item>(1);
  settle(generator, generator.strategy.propose, batch, claim_if_free);
  return batch[0].code;
}

}  // namespace shortcode
