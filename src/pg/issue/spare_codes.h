// The codes of batches that were undone, and of rows that had moved. No ticket is ever given back,
// so without these a few retries could use up a counter, or make a space grow.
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

  // Remembers the codes in case the step is undone.
  void note_use(const Generator& generator, Items items) { append(used_, generator, items); }

  // Of the codes given to note_use, these are spare even if the step passes.
  void note_unused(const Generator& generator, Items items) { append(unused_, generator, items); }

  void end_step(bool was_undone) {
    List* spare = std::exchange(was_undone ? used_ : unused_, NIL);
    spare_ = in_context(context_, [&] { return list_concat(spare_, spare); });
    list_free(spare);
    list_free_deep(std::exchange(was_undone ? unused_ : used_, NIL));
  }

 private:
  // It leaves out a pool's codes, which a rollback or a refill returns, and codes with a prefix,
  // which cost nothing to draw again.
  void append(List*& codes, const Generator& generator, Items items) {
    if (generator.has_pooled_codes || generator.config.format.has_prefix()) return;
    codes = in_context(context_, [&] {
      // Backwards, because they are handed out from the end.
      for (auto item = items.rbegin(); item != items.rend(); ++item)
        codes = lappend(codes, const_cast<char*>(copy_of((*item)->code).data()));
      return codes;
    });
  }

  MemoryContext context_ = CurrentMemoryContext;
  List* used_ = NIL;  // by the step that is under way
  List* unused_ = NIL;
  List* spare_ = NIL;
};

}  // namespace shortcode
