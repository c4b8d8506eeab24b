#include "pg/import/shadows.h"

#include "pg/issue/aliases.h"
#include "pg/issue/refusals.h"
#include "pg/space/resolve.h"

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

// The links that are in the table under a code, whether this file put them there or found them.
class Holders {
 public:
  Holders(const Table& table, std::span<Item> items)
      : table_(table), items_(gather(pointers_to(items), [](const Item& item) {
          return item.state != State::refused;
        })) {
    std::ranges::sort(items_, {}, [](const Item* item) { return item->result().code; });
  }

  [[nodiscard]] Items of(std::string_view code, const Row& in_scope) const {
    const auto stored_code = [](const Item* item) { return item->result().code; };
    const Items equal(std::ranges::lower_bound(items_, code, {}, stored_code),
                      std::ranges::upper_bound(items_, code, {}, stored_code));
    return gather(equal,
                  [&](const Item& item) { return have_same_scope(table_, *item.row, in_scope); });
  }

 private:
  const Table& table_;
  Items items_;
};

}  // namespace

bool refuse_shadowing_links(Space& space, const FileLinks& links) {
  MemoryContext caller = CurrentMemoryContext;
  std::optional<Holders> holders;
  const Items refused = gather(pointers_to(links.items), [](const Item& item) {
    return item.state == State::refused && item.origin == Item::Origin::alias;
  });

  // For each link that must go, one that it would shadow. Several may meet it, so it goes last.
  std::span<const Item*> victims;
  for (Item* item : refused) {
    with_scratch_memory([&] {
      const auto found = resolve(space, item->code, *item->row, true);
      if (!found || !found->has_url || found->link.url == item->url) return;
      MemoryContextSwitchTo(caller);
      if (!holders) holders.emplace(space.table(), links.items);
      const Items rivals = holders->of(found->link.code, *item->row);
      const auto stored = std::ranges::find(rivals, State::assigned, &Item::state);
      if (stored == rivals.end()) return refuse_as_taken(*item, &*found);

      refuse_for_rival(space, links, *item, **stored);
      if (victims.empty()) victims = allocate<const Item*>(links.items.size());
      for (const Item* rival : rivals) victims[rival - links.items.data()] = item;
    });
  }
  for (size_t i = 0; i < victims.size(); ++i) {
    CHECK_FOR_INTERRUPTS();
    if (victims[i] != nullptr) refuse_for_rival(space, links, links.items[i], *victims[i]);
  }
  return victims.empty();
}

}  // namespace shortcode
