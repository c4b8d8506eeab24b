#include "pg/strategies/candidates.h"

#include "core/words.h"
#include "pg/store/read/probe.h"
#include "pg/strategies/drawing.h"

namespace shortcode {
namespace {

struct LatestHold {
  CodeColumn column;
  std::optional<Lock> lock;
};

List* latest_holds = NIL;  // of this transaction

std::optional<Lock>& latest_hold_for(CodeColumn column) {
  for (LatestHold* hold : elements_of<LatestHold>(latest_holds)) {
    if (hold->column == column) return hold->lock;
  }
  const auto forget = [](void*) { latest_holds = NIL; };
  on_reset_of(TopTransactionContext, forget, nullptr);
  latest_holds = in_context(TopTransactionContext, [&] {
    return lappend(latest_holds, &make<LatestHold>(column, std::nullopt));
  });
  return static_cast<LatestHold*>(llast(latest_holds))->lock;
}

using State = Item::State;

constexpr int kMaxWordRejections = 300'000;
constexpr int64_t kCodesAtOnce = 10'000;

// Codes that a spreadsheet would change are avoided only from this length on. Shorter lengths have
// too few codes to spare.
constexpr size_t kLeastShunnedLength = 4;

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
    attempts.word_rejections = 0;
  } else if (item.state == State::waited) {
    item.state = State::fresh;
  } else if (item.state != State::unconfirmed && ++attempts.word_rejections >= kMaxWordRejections) {
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("space \"%s\" has no code that its word lists allow", config.name),
            errdetail("%d codes in a row were reserved or blocked.", kMaxWordRejections),
            errhint("Shorten the lists, or change the alphabet, with shortcode.define_space."));
  }
}

void propose_candidates(Generator& generator, Propose propose, Items items) {
  propose(generator, items);
  for (Item* item : items) {
    while (item->state != State::waited) {
      CHECK_FOR_INTERRUPTS();
      ++item->attempts.candidates;
      item->state = screen(generator, item->code);
      if (item->state == State::proposed) break;
      count_setback(generator.config, *item);
      propose(generator, {&item, 1});
    }
  }
}

// Returns false if another transaction has the hold. A transaction keeps only its latest hold for
// each column, because the previous row is in the index by then, and the lock table is small.
bool try_to_hold(const Table& table, const Item& item) {
  std::optional<Lock>& latest = latest_hold_for({table.id, table.code.number});
  const Lock wanted = hold_on(table, item);

  // The transaction owns the lock, because only the owner can release it, and a later statement may
  // have to.
  ResourceOwner statement = std::exchange(CurrentResourceOwner, TopTransactionResourceOwner);
  if (latest) std::exchange(latest, std::nullopt)->release();
  if (wanted.try_to_acquire()) latest = wanted;
  CurrentResourceOwner = statement;
  return latest.has_value();
}

}  // namespace

Lock hold_on(const Table& table, const Item& item) {
  CodeBuffer buffer;
  const uint32_t code = hash_of_text(table.heeds_case ? item.code : fold_code(item.code, buffer));
  return {Lock::Purpose::hold, code ^ murmurhash32(table.id + hash_of_scope(table, *item.row))};
}

State screen_words(const Config& config, std::string_view code) {
  CodeBuffer buffer;
  const std::string_view symbols = config.format.symbols_in(code, buffer);
  if (config.blocked.find_fragment_end(symbols)) return State::blocked;
  if (config.shuns_spreadsheet_values && symbols.size() >= kLeastShunnedLength &&
      reads_as_number_or_date(code)) {
    return State::blocked;
  }
  return config.reserved.contains(code) ? State::reserved : State::proposed;
}

Generator& latest_version_of(Generator& generator) {
  AcceptInvalidationMessages();
  if (!generator.is_stale) return generator;
  Generator& latest = generator.reopen(generator);

  // If a setting now names other columns, this call keeps the old generator, because its items were
  // made for the old columns.
  return latest.store.table.has_same_roles(generator.store.table) ? latest : generator;
}

void propose_by_strategy(Generator& generator, Items items) {
  generator.strategy.propose(generator, items);
}

Generator& assign_codes(Generator& generator, Propose propose, Items items,
                        FunctionRef<void(Generator&, Items)> claim) {
  Generator* current = &generator;
  while (!items.empty()) {
    propose_candidates(*current, propose, items);
    claim(*current, gather_proposed(items));

    const Config& used = current->config;
    current = &latest_version_of(*current);
    const bool is_reshaped =
        &used != &current->config && drawing::is_reshaped(used, current->config);
    items = gather_unfinished(items);
    for (Item* item : items) {
      count_setback(used, *item);
      if (is_reshaped) item->attempts.length = 0;
    }
  }
  return *current;
}

void claim_if_free(Generator& generator, Items items) {
  for (Item* item : items) item->state = State::assigned;
  mark_taken(generator.store.reader, items);
}

void reserve_codes(Generator& generator, Propose propose, int64_t count, Claim claim,
                   CodeVisitor visit) {
  for (int64_t left = count; left > 0; left -= kCodesAtOnce) {
    with_scratch_memory([&] {
      const auto batch = allocate<Item>(std::min(left, kCodesAtOnce));
      assign_codes(latest_version_of(generator), propose, pointers_to(batch), claim);
      for (const Item& item : batch) visit(item.code);
    });
  }
}

std::string_view choose_early_code(Generator& generator, const Row& row) {
  // The hold is taken before the probe. Whoever had the hold before has put their row in the index
  // by now, so the probe finds it.
  const Claim claim_and_hold = [](Generator& current, Items items) {
    if (items.empty()) return;
    if (try_to_hold(current.store.table, *items[0])) return claim_if_free(current, items);
    items[0]->state = State::clashed;
  };
  Item* item = &make<Item>();
  item->row = &with_prefix(generator, row);
  item->is_inserted_by_caller = true;
  assign_codes(generator, propose_by_strategy, {&item, 1}, claim_and_hold);
  return item->code;
}

}  // namespace shortcode
