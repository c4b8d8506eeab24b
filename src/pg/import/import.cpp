// Storing the links of a file, under one rule: an import never makes a printed link lead elsewhere.
#include "pg/import/import.h"

#include "pg/issue/conflicts.h"
#include "pg/issue/issue.h"
#include "pg/issue/refusals.h"
#include "pg/space/definition.h"
#include "pg/space/resolve.h"
#include "pg/strategies/tickets.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

using State = Item::State;

const char* advice_for(const Space& space, const FileLinks& links, const Item& a, const Item& b) {
  if (!equal_ignoring_case(links.source_of(a).host, links.source_of(b).host)) {
    return "a space with a scope_column, and the host mapped to it, would hold both";
  }
  if (a.code == b.code) return "no space would hold both, so remove one";
  if (equal_ignoring_case(a.code, b.code))
    return "a space on a text column that heeds case would hold both";
  return psprintf("a space on a plain text column%s would hold both, unless one has another fault",
                  space.config.has_format ? ", with no format," : "");
}

void refuse_for_rival(const Space& space, const FileLinks& links, Item& item, const Item& rival) {
  refuse(item, ERRCODE_UNIQUE_VIOLATION, [&] {
    return psprintf(
        "code \"%s\" collides with \"%s\" on line %lld, so one would lead to the other's URL; %s",
        excerpt(item.code), excerpt(rival.code),
        static_cast<long long>(links.source_of(rival).line), advice_for(space, links, item, rival));
  });
}

Key stored_key(const Item* item) {
  return {.code = item->result().code, .row = item->row};
}

// An index, by code and scope, of the file's links that are in the table, whether this import
// stored them or found them there.
class Holders {
 public:
  Holders(const Table& table, std::span<Item> items)
      : table_(table), items_(move_to_front_if(pointers_to(items), [](const Item& item) {
          return item.state != State::refused;
        })) {
    if (table.scope) {
      // Scopes are sorted in the index's own order, because equal values can differ in their bytes,
      // as in citext.
      const KeyPart& part = table.code_key.part_for(KeyPart::Role::tenant);
      scope_order_.ssup_cxt = CurrentMemoryContext;
      scope_order_.ssup_collation = part.collation;
      PrepareSortSupportFromOrderingOp(get_ordering_op_for_equality_op(part.equality, true),
                                       &scope_order_);
    }
    std::ranges::sort(items_, [&](const Item* a, const Item* b) {
      const int order = compare(stored_key(a), stored_key(b));
      return std::tuple(order, a->state != State::assigned, a) <
             std::tuple(0, b->state != State::assigned, b);
    });
  }

  // Returns the items with this key. One that this import stored comes first.
  [[nodiscard]] Items of(const Key& key) {
    const auto precedes = [&](const Key& a, const Key& b) { return compare(a, b) < 0; };
    return {std::ranges::lower_bound(items_, key, precedes, stored_key),
            std::ranges::upper_bound(items_, key, precedes, stored_key)};
  }

 private:
  int compare(const Key& a, const Key& b) {
    CHECK_FOR_INTERRUPTS();
    if (!table_.scope || a.code != b.code) return a.code.compare(b.code);
    const NullableDatum first = scope_of(*a.row);
    const NullableDatum second = scope_of(*b.row);
    return ApplySortComparator(first.value, first.isnull, second.value, second.isnull,
                               &scope_order_);
  }

  NullableDatum scope_of(const Row& row) {
    if (const auto given = row.value_of(table_.scope.number)) return *given;
    if (!default_scope_) default_scope_ = value_in_row(table_, row, table_.scope);
    return *default_scope_;
  }

  const Table& table_;
  Items items_;
  SortSupportData scope_order_{};
  std::optional<NullableDatum> default_scope_;
};

// Runs after the links have been stored. It resolves the code of each refused link, as a visitor
// would. If the code leads to another URL, the refusal says so. If this file has just stored that
// other link, it is refused too, and the result is false: the caller must then undo the rows and
// store them again.
bool refuse_shadowing_links(Space& space, const FileLinks& links) {
  MemoryContext caller = CurrentMemoryContext;
  std::optional<Holders> holders;
  const Items refused = move_to_front_if(pointers_to(links.items), [](const Item& item) {
    return item.state == State::refused && item.origin == Item::Origin::alias;
  });

  // victims[i] is a refused link whose code would lead to item i. Item i is refused only after the
  // loop, because several codes may lead to it.
  std::span<const Item*> victims;
  for (Item* item : refused) {
    with_scratch_memory([&] {
      const auto found = resolve(space, item->code, *item->row, true);
      if (!found || !found->has_url || found->link.url == item->url) return;
      MemoryContextSwitchTo(caller);
      if (!holders) holders.emplace(space.table(), links.items);
      const Items rivals = holders->of({.code = found->link.code, .row = item->row});
      if (rivals.empty() || rivals[0]->state != State::assigned)
        return refuse_as_taken(*item, &*found);

      refuse_for_rival(space, links, *item, *rivals[0]);
      if (victims.empty()) victims = allocate<const Item*>(links.items.size());
      victims[rivals[0] - links.items.data()] = item;
    });
  }
  for (size_t i = 0; i < victims.size(); ++i) {
    if (victims[i] == nullptr) continue;
    for (Item* rival : holders->of(stored_key(&links.items[i]))) {
      CHECK_FOR_INTERRUPTS();
      refuse_for_rival(space, links, *rival, *victims[i]);
    }
  }
  return victims.empty();
}

bool expects_no_error(int /*sqlstate*/) {
  return false;
}

// Returns false if a link that it stored would shadow another, so that the rows must be undone.
bool store_links(Space& space, const FileLinks& links) {
  for (Item& item : links.items) {
    if (item.state == State::refused) continue;
    item.state = State::fresh;
    item.stored = nullptr;
  }
  issue_in_turn(space, links.items, OnError::skip);
  return refuse_shadowing_links(space, links);
}

}  // namespace

void import_links(Space& space, const FileLinks& links, bool is_dry_run) {
  // Each pass runs in a subtransaction, so that it can be undone. Once those are scarce, even the
  // good pass is undone, and then repeated without one.
  const bool may_keep = is_dry_run || !subtransactions_are_scarce();
  // The loop ends, because each failed pass refuses at least one more link.
  for (bool is_good = false; !is_good;) {
    catch_error_or_undo(expects_no_error, [&] {
      is_good = store_links(space, links);
      return is_good && may_keep;
    });
  }
  if (!may_keep && !store_links(space, links)) {
    ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
            errmsg("space \"%s\" changed during the import", space.config.name),
            errhint("Retry the transaction."));
  }

  const auto is_new_alias = [](const Item& item) {
    return item.state == State::assigned && item.origin == Item::Origin::alias;
  };
  if (is_dry_run || std::ranges::none_of(links.items, is_new_alias)) return;
  take_in_imported_codes(space.config.name, [&](CodeVisitor visit) {
    for (const Item& item : links.items) {
      CHECK_FOR_INTERRUPTS();
      if (is_new_alias(item)) visit(item.result().code);
    }
  });
}

void rehearse(FunctionRef<void()> work) {
  catch_error_or_undo(expects_no_error, [&] {
    with_copies_of_counters(work);
    return false;
  });
}

}  // namespace shortcode
