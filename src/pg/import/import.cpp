#include "pg/import/import.h"

#include "pg/import/shadows.h"
#include "pg/issue/issue.h"
#include "pg/space/definition.h"
#include "pg/strategies/tickets.h"
#include "pg/support/subtransaction.h"

namespace shortcode {

namespace {

bool expects_no_error(int /*sqlstate*/) {
  return false;
}

// Returns false if a link that it stored would shadow another, so that the rows must be undone.
bool store_links(Space& space, const FileLinks& links) {
  for (Item& item : links.items) {
    if (item.state == Item::State::refused) continue;
    item.state = Item::State::fresh;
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
    return item.state == Item::State::assigned && item.origin == Item::Origin::alias;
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
