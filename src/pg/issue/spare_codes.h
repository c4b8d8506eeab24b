// The codes of batches that were undone. A rollback gives no tickets back, so without these a few
// retries could use up a counter, or make a space grow.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode {

// The codes are kept in the memory context that this object was made in, which must outlast any
// rollback.
class SpareCodes {
 public:
  // Proposes a spare code for as many of the items as it can.
  void hand_out(const Generator& generator, Items items) {
    for (Item* item : items) {
      if (spare_ == NIL) return;
      char* code = static_cast<char*>(llast(spare_));
      spare_ = list_delete_last(spare_);
      // The check fails only if the settings have changed.
      if (could_generate(generator, code)) {
        item->set_candidate(code);
        item->state = Item::State::proposed;
      }
      pfree(code);
    }
  }

  // Remembers the codes in case the step is undone. That is not needed for a pool's codes, which a
  // rollback returns, or for codes with a prefix, which cost nothing to draw again.
  void note_use(const Generator& generator, Items items) {
    if (generator.has_pooled_codes || generator.config.format.has_prefix()) return;
    used_ = in_context(context_, [&] {
      for (const Item* item : items)
        used_ = lappend(used_, const_cast<char*>(copy_of(item->code).data()));
      return used_;
    });
  }

  void end_step(bool was_undone) {
    List* used = std::exchange(used_, NIL);
    if (!was_undone) return list_free_deep(used);
    spare_ = in_context(context_, [&] { return list_concat(spare_, used); });
    list_free(used);
  }

 private:
  MemoryContext context_ = CurrentMemoryContext;
  List* used_ = NIL;  // by the step that is under way
  List* spare_ = NIL;
};

}  // namespace shortcode
