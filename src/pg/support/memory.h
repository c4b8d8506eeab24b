// Objects that live in the current memory context, and so must need no destructor.
#pragma once

#include <memory>

#include "pg/postgres.h"

namespace shortcode {

template <typename T>
requires std::is_trivially_destructible_v<T> std::span<T> allocate(size_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
  auto* items = static_cast<T*>(palloc_extended(mul_size(count, sizeof(T)), MCXT_ALLOC_HUGE));
  std::uninitialized_value_construct_n(items, count);
  return {items, count};
}

// The copy ends with a NUL too.
inline std::string_view copy_of(std::string_view text,
                                MemoryContext context = CurrentMemoryContext) {
  auto* copy = static_cast<char*>(MemoryContextAlloc(context, text.size() + 1));
  copy[text.copy(copy, text.size())] = '\0';
  return {copy, text.size()};
}

// Runs `work` in a context of its own, which then goes with all that it holds.
template <typename Work>
void with_scratch_memory(Work work) {
  MemoryContext scratch =
      AllocSetContextCreate(CurrentMemoryContext, "shortcode scratch", ALLOCSET_DEFAULT_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(scratch);
  work();
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(scratch);
}

}  // namespace shortcode
