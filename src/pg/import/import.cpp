#include "pg/import/import.h"

#include "pg/import/shadows.h"
#include "pg/issue/bulk.h"
#include "pg/space/definition.h"
#include "pg/support/subtransaction.h"

namespace shortcode {

void import_links(Space& space, const FileLinks& links, bool is_dry_run) {
  // Each pass refuses at least one more link, so there is a last.
  for (bool may_stay = false; !may_stay;) {
    for (Item& item : links.items) {
      if (item.state == Item::State::refused) continue;
      item.state = Item::State::fresh;
      item.stored = nullptr;
    }
    const auto expects_no_error = [](int) { return false; };
    catch_error_or_undo(expects_no_error, [&] {
      issue_in_turn(space, links.items, OnError::skip);
      may_stay = refuse_shadowing_links(space, links);
      return may_stay && !is_dry_run;
    });
  }

  const auto is_new_alias = [](const Item& item) {
    return item.state == Item::State::settled && item.origin == Item::Origin::alias;
  };
  if (is_dry_run || std::ranges::none_of(links.items, is_new_alias)) return;
  take_in_imported_codes(space.config.name, [&](CodeVisitor visit) {
    for (const Item& item : links.items) {
      CHECK_FOR_INTERRUPTS();
      if (is_new_alias(item)) visit(item.result().code);
    }
  });
}

}  // namespace shortcode
