#include "pg/issue/issue.h"

#include "pg/issue/conflicts.h"
#include "pg/space/cache.h"
#include "pg/strategies/candidates.h"
#include "pg/support/crypto.h"
#include "pg/support/input.h"

namespace shortcode {
namespace {

void check_against_pattern(const Space& space, std::string_view alias) {
  check_slug(alias);
  if (could_generate(space.generator, alias) ||
      RE_compile_and_execute(space.config.alias_pattern, const_cast<char*>(alias.data()),
                             static_cast<int>(alias.size()), REG_ADVANCED, DEFAULT_COLLATION_OID, 0,
                             nullptr)) {
    return;
  }
  ereport(
      ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
      errmsg("alias \"%s\" does not match the pattern of space \"%s\"", excerpt(alias),
             space.config.name),
      errdetail("The pattern is %s.", excerpt(view_of(space.config.settings["alias_pattern"]))));
}

// Whether the given values leave the row live, with no start or expiry. Only such a link can be
// shared by reuse. Columns that are left to their defaults are not checked.
bool asks_for_lasting_link(const Table& table, const Row& row) {
  const auto gives = [&](const Column& column) {
    return !row.value_of(column.number).value_or(kNull).isnull;
  };
  const auto is_met = [&](const Requirement& requirement) {
    return meets(requirement,
                 row.value_of(requirement.column.number).value_or(requirement.values[0]));
  };
  return !gives(table.expiry) && !gives(table.start) &&
         std::ranges::all_of(table.live_when, is_met);
}

// Moves to the back each reusable item whose canonical URL an earlier item has, and returns the
// others. Both parts keep the caller's order.
Items gather_first_of_each_url(Items items) {
  const auto is_reusable = [](const Item* item) { return item->is_reusable; };
  if (items.size() <= 1 || std::ranges::none_of(items, is_reusable)) return items;

  // Eight bytes of the digest are enough. An item that is mistaken for a repeat is only stored
  // later.
  struct Keyed {
    uint64_t digest;
    Item* item;
    bool is_repeat;
  };
  const auto keyed = allocate<Keyed>(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    CHECK_FOR_INTERRUPTS();
    keyed[i].item = items[i];
    if (items[i]->is_reusable)
      memcpy(&keyed[i].digest, url_digest(items[i]->url).data(), sizeof(uint64_t));
  }
  std::ranges::sort(keyed, {}, [](const Keyed& k) { return std::pair(k.digest, k.item); });
  for (size_t i = 1; i < keyed.size(); ++i) {
    keyed[i].is_repeat = keyed[i].item->is_reusable && keyed[i].digest == keyed[i - 1].digest;
  }
  std::ranges::sort(keyed, {}, [](const Keyed& k) { return std::pair(k.is_repeat, k.item); });
  std::ranges::transform(keyed, items.begin(), &Keyed::item);
  const size_t firsts = std::ranges::count(keyed, false, &Keyed::is_repeat);
  pfree(keyed.data());
  return items.first(firsts);
}

// The first item of each URL is stored before its repeats, which then find its row as later single
// calls would.
Generator& reuse_or_generate(Generator& generator, Items items,
                             FunctionRef<void(Generator&, Items)> store) {
  Generator* current = &generator;
  const auto issue_codes = [&](Items some) {
    some = move_to_front_if(some, [&](Item& item) { return !try_to_reuse(*current, item); });
    current = &assign_codes(*current, propose_by_strategy, some, store);
  };
  const Items firsts = gather_first_of_each_url(items);
  issue_codes(firsts);
  for_each_chunk(items.subspan(firsts.size()), 1, issue_codes);
  return *current;
}

// A change to the pool strategy does not wait for writers, so a lease may have taken a code after
// we drew it and before we stored its row.
void require_not_leased(const Generator& began, const Generator& ended,
                        std::span<const Item> batch) {
  if (&began.strategy == &ended.strategy) return;
  for (const Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state != Item::State::assigned || item.origin == Item::Origin::alias ||
        !is_on_lease(ended, item.code))
      continue;
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("space \"%s\" leased one of this call's codes meanwhile", ended.config.name),
            errhint("Retry the transaction."));
  }
}

constexpr size_t kMaxChunkBytes = 192U << 20U;

Lock turn_at(const Space& space) {
  return {Lock::Purpose::bulk_turn, space.table().id};
}

// Whether the turn must last until commit. Other transactions wait for an uncommitted URL, and for
// any uncommitted code on a shard, so two bulk transactions could otherwise deadlock.
bool keeps_turn(const Space& space) {
  return space.config.reuse || space.table().is_remote;
}

// Gives each row the scope and the prefix that it leaves to their defaults, so that its code and
// its insert agree on them. A default may write, so this must not run where a later row's error
// would undo it.
void evaluate_defaults(const Table& table, std::span<Item> batch) {
  const bool has_volatile_scope = table.scope_default == Default::new_each_time;
  if (!has_volatile_scope && !table.prefix) return;
  for (Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state == Item::State::refused) continue;
    if (has_volatile_scope) item.row = &with_value_for(table, *item.row, table.scope);
    if (table.prefix && item.origin != Item::Origin::alias)
      item.row = &with_value_for(table, *item.row, table.prefix);
  }
}

// Trims the URL, leaves an alias proposed, and decides whether the item is reusable.
void validate(const Space& space, Item& item, size_t element) {
  const Table& table = space.table();
  if (item.has_url()) item.url = check_url(item.url, space.config.schemes, element);
  if (item.origin == Item::Origin::alias) {
    if (!item.is_imported) {
      check_alias(space, item.code);
    } else if (table.has_text_codes()) {
      check_slug(item.code);
    } else {
      check_code(item.code);
    }
    item.state = Item::State::proposed;
    return;
  }
  if (space.strategy().on_validate != nullptr) space.strategy().on_validate(space.generator, item);
  item.row = &with_prefix(space.generator, *item.row);
  item.is_reusable = space.config.reuse && item.has_url() && !item.wants_own_row &&
                     asks_for_lasting_link(table, *item.row);
}

// Evaluates the defaults of the reuse key's columns, so that an error in one is blamed on this row
// and does not come later, during the lookup.
void check_reuse_key(const Table& table, const Item& item) {
  if (!item.is_reusable) return;
  for (const KeyPart& part : table.reuse_key.parts) {
    if (part.role != KeyPart::Role::tenant) continue;
    with_scratch_memory([&] { value_in_row(table, *item.row, part.column); });
  }
}

}  // namespace

void check_alias(const Space& space, std::string_view alias) {
  if (!space.config.takes_aliases && !could_generate(space.generator, alias)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("\"%s\" is not a code that space \"%s\" could have made", excerpt(alias),
                   space.config.name),
            errdetail("The space takes no aliases."),
            errhint("Leave the code out, or give NULL, to have one made."));
  }
  if (space.config.alias_pattern != nullptr && space.table().has_text_codes()) {
    check_against_pattern(space, alias);
  } else {
    check_code(alias);
  }
  if (!space.config.reserved.contains(alias)) return;
  ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
          errmsg("alias \"%s\" is a reserved word", excerpt(alias)),
          errhint("Choose another alias."));
}

void issue(Space& space, std::span<Item> batch, OnError on_error, size_t first_element) {
  evaluate_defaults(space.table(), batch);
  check_each(batch, on_error, [&](Item& item) {
    validate(space, item, first_element == 0 ? 0 : first_element + (&item - batch.data()));
    if (on_error != OnError::raise) check_reuse_key(space.table(), item);
  });

  // Aliases go first, so that no generated code of the batch takes one.
  Generator* current = &latest_version_of(space.generator);
  const bool defers_triggers = current->store.writer->traits.has_deferrable_trigger;
  Items items = pointers_to(batch);
  if (const Items aliases = gather_proposed(items); !aliases.empty()) {
    store_those_that_pass(batch, aliases, on_error, defers_triggers, [&](Items some) {
      if (on_error != OnError::raise) return store_aliases(current->store, some);
      for_each_chunk(some, 1,
                     [&](Items one) { current->store.writer->insert(one, OnConflict::raise); });
    });
    current = &latest_version_of(*current);
    for (const Item* alias : aliases) {
      CHECK_FOR_INTERRUPTS();
      if (alias->state == Item::State::assigned) on_alias(*current, alias->result().code);
    }
    std::ranges::transform(batch, items.begin(), [](Item& item) { return &item; });
  }

  items = gather_unfinished(items);
  const Generator& last =
      reuse_or_generate(*current, items, [&](Generator& generator, Items proposed) {
        store_those_that_pass(batch, proposed, on_error, defers_triggers,
                              [&](Items some) { store_items(generator, some); });
      });
  require_not_leased(*current, last, batch);
  make_inserts_visible_to_statement();
}

void with_space_for_rows(std::string_view name, FunctionRef<void(Space&)> work) {
  Space& space = open_space(name, Access::write);
  require_liveness_columns(space.table());
  Relation table = table_open(space.table().id, NoLock);
  work(space);
  table_close(table, NoLock);
}

void with_bulk_turn(std::string_view name, size_t count, FunctionRef<void(Space&)> work) {
  if (count == 0) return with_space_for_rows(name, work);
  const Space& space = open_space(name, Access::write);
  const Lock turn = turn_at(space);

  // If the turn is not kept until commit, it only serves to avoid clashes. A transaction that has
  // written then does not wait for it, because the turn's holder may be waiting for one of that
  // transaction's locks.
  const bool may_wait = keeps_turn(space) || !TransactionIdIsValid(GetTopTransactionIdIfAny());
  if (may_wait) turn.acquire();
  const bool has_turn = may_wait || turn.try_to_acquire();
  with_space_for_rows(name, work);
  if (has_turn) turn.release();
}

void issue_in_turn(Space& space, std::span<Item> batch, OnError on_error, size_t first_element) {
  // Other transactions wait for an uncommitted alias too. So the turn is acquired again and not
  // released, which keeps it until commit.
  const auto is_alias = [](const Item& item) { return item.origin == Item::Origin::alias; };
  if (!batch.empty() && (keeps_turn(space) || std::ranges::any_of(batch, is_alias)))
    turn_at(space).acquire();
  issue(space, batch, on_error, first_element);
}

void issue_in_chunks(Space& space, size_t count, size_t rows_per_chunk, ItemSource source,
                     FunctionRef<void(const Item&)> visit) {
  const size_t bytes_per_item = sizeof(Item) + space.config.growth.max_length;
  for (size_t done = 0; done < count;) {
    with_scratch_memory([&] {
      auto chunk = allocate<Item>(std::min(count - done, rows_per_chunk));
      size_t filled = 0;
      for (size_t bytes = 0; filled < chunk.size() && bytes < kMaxChunkBytes; ++filled) {
        CHECK_FOR_INTERRUPTS();
        bytes += source(chunk[filled]) + bytes_per_item;
      }
      chunk = chunk.first(filled);

      issue_in_turn(space, chunk, OnError::raise, done + 1);
      for (const Item& item : chunk) {
        CHECK_FOR_INTERRUPTS();
        visit(item);
      }
      done += filled;
    });
  }
}

}  // namespace shortcode
