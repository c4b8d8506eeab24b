#include "pg/strategies/sweep.h"

#include "pg/store/read/probe.h"
#include "pg/strategies/candidates.h"
#include "pg/strategies/holds.h"
#include "pg/strategies/prefixes.h"
#include "pg/support/random.h"

namespace shortcode {
namespace {

// A sweep of this many codes takes a few seconds.
constexpr uint64_t kMaxSweptCodes = 1U << 20U;

constexpr size_t kFirstStep = 16;
constexpr size_t kLargestStep = 1024;

// Probes `count` codes for a row with the scope and prefix of `like`, and visits the free ones.
// Returns an open transaction that holds one of the others, if there is one.
TransactionId probe(Generator& generator, const Item& like, int length, size_t count,
                    FunctionRef<void(std::span<char>)> spell, CodeVisitor visit_free) {
  TransactionId holder = InvalidTransactionId;
  MemoryContext caller = CurrentMemoryContext;
  with_scratch_memory([&] {
    const Items probes = pointers_to(allocate<Item>(count));
    for (Item* probe : probes) {
      probe->row = like.row;
      write_candidate(generator.config, *probe, length, spell);
      probe->state = screen_words(generator.config, probe->code);
    }
    holder = mark_taken(generator.store.reader, gather_proposed(probes));
    MemoryContextSwitchTo(caller);
    for (const Item* probe : gather_proposed(probes)) {
      const auto is_held = [&](Pool& pool) { return pool.holds(probe->code, &holder); };
      if (generator.has_pooled_codes && with_pool(generator.config.name, is_held)) continue;
      visit_free(probe->code);
    }
  });
  return holder;
}

// The counter knows nothing of imports and deletions, so the fill is measured on a sample.
[[noreturn]] void report_crowded(Generator& generator, const Item& item) {
  constexpr int kSample = 1000;
  const Config& config = generator.config;
  int free = 0;
  probe(
      generator, item, config.growth.max_length, kSample,
      [&](std::span<char> code) { backend_random().draw_code(config.alphabet, code); },
      [&](std::string_view) { ++free; });
  ereport(
      ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
      errmsg("space \"%s\" is too full to find a free code", config.name),
      errdetail("Its greatest length, %d, is about %.0f%% full, and %d codes in a row were taken.",
                config.growth.max_length, 100.0 * (kSample - free) / kSample, config.max_attempts),
      errhint("%s, raise max_attempts, or %s.", config.way_to_longer_codes(),
              config.way_to_free_codes()));
}

[[noreturn]] void report_full(const Config& config, bool may_have_some) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("space \"%s\" is full", config.name),
          errdetail(may_have_some
                        ? "Too few codes up to its greatest length, %d, are free for this call."
                        : "No code up to its greatest length, %d, is free.",
                    config.growth.max_length),
          errhint("%s, or %s.", config.way_to_longer_codes(), config.way_to_free_codes()));
}

struct Pass {
  size_t served = 0;
  TransactionId holder = InvalidTransactionId;  // has an uncommitted row with one of the codes
  std::optional<Lock> hold;                     // another transaction has this hold on a free code
};

void serve(Generator& generator, int length, Items items, Pass& pass) {
  // Every code of this length, as a number. The list is shuffled lazily, only as far as it is used.
  const auto numbers = allocate<uint32_t>(*generator.config.alphabet.count_codes(length));
  std::iota(numbers.begin(), numbers.end(), 0);
  std::span<uint32_t> order = numbers;
  const auto spell_next = [&](std::span<char> code) {
    std::swap(order[0], order[random_below(order.size())]);
    generator.config.alphabet.encode(order[0], code);
    order = order.subspan(1);
  };
  const auto hand_out = [&](std::string_view code) {
    if (pass.served == items.size()) return;
    Item& item = *items[pass.served];
    item.origin = Item::Origin::generated;
    item.set_candidate(code);
    const Lock hold = hold_on(generator.store.table, item);
    if (hold.try_to_acquire()) {
      hold.release();
      ++pass.served;
    } else {
      pass.hold = hold;
    }
  };
  for (size_t step = kFirstStep; !order.empty() && pass.served < items.size();
       step = std::min(step * 2, kLargestStep)) {
    const TransactionId holder =
        probe(generator, *items[0], length, std::min(step, order.size()), spell_next, hand_out);
    if (TransactionIdIsValid(holder)) pass.holder = holder;
  }
  pfree(numbers.data());
}

}  // namespace

void require_room_for(const Generator& generator, Items items) {
  if (items.size() == 1) return;
  const Growth& growth = generator.config.growth;
  double codes = 0;
  for (int length = growth.min_length; length <= growth.max_length; ++length)
    codes += growth.count_codes(length);
  const auto is_too_many = [&](Items some) { return static_cast<double>(some.size()) > codes; };
  if (!is_too_many(items)) return;
  for_each_group_of_rivals(generator.store.table, items, [&](Items rivals) {
    if (is_too_many(rivals)) report_full(generator.config, true);
  });
}

void sweep(Generator& generator, Items items) {
  const Config& config = generator.config;
  const uint64_t codes = config.alphabet.count_codes(config.growth.max_length).value_or(UINT64_MAX);
  if (codes > kMaxSweptCodes) report_crowded(generator, *items[0]);
  Pass pass;
  for (int length = config.growth.max_length; length >= config.growth.min_length; --length) {
    serve(generator, length, items, pass);
    if (pass.served == items.size()) return;
  }
  if (TransactionIdIsValid(pass.holder)) {
    XactLockTableWait(pass.holder, nullptr, nullptr, XLTW_None);
  } else if (pass.hold) {
    pass.hold->acquire();
    pass.hold->release();
  } else {
    report_full(config, pass.served > 0);
  }
  for (Item* item : items) item->state = Item::State::waited;
}

}  // namespace shortcode
