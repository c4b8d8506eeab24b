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

template <typename T, typename... Arguments>
requires std::is_trivially_destructible_v<T> T& make(Arguments&&... arguments) {
  return *new (palloc(sizeof(T))) T{std::forward<Arguments>(arguments)...};
}

template <typename T>
std::span<T> copy_of(std::span<const T> items) {
  const std::span<T> copy = allocate<T>(items.size());
  std::ranges::copy(items, copy.begin());
  return copy;
}

// The copy ends with a NUL too.
inline std::string_view copy_of(std::string_view text,
                                MemoryContext context = CurrentMemoryContext) {
  auto* copy = static_cast<char*>(MemoryContextAlloc(context, text.size() + 1));
  copy[text.copy(copy, text.size())] = '\0';
  return {copy, text.size()};
}

// Runs `work` with `context` as the current memory context, and returns its result.
template <typename Work>
auto in_context(MemoryContext context, Work work) {
  MemoryContext caller = MemoryContextSwitchTo(context);
  const auto result = work();
  MemoryContextSwitchTo(caller);
  return result;
}

// Calls the function when the context is reset or deleted, also after an error.
inline void on_reset_of(MemoryContext context, void (*function)(void*), void* argument) {
  auto* callback = static_cast<MemoryContextCallback*>(
      MemoryContextAlloc(context, sizeof(MemoryContextCallback)));
  callback->func = function;
  callback->arg = argument;
  MemoryContextRegisterResetCallback(context, callback);
}

// Runs `work` in a temporary memory context. After an error that context is deleted with the
// subtransaction, so a loop that catches errors does not leak.
template <typename Work>
void with_scratch_memory(Work work) {
  MemoryContext scratch =
      AllocSetContextCreate(CurTransactionContext, "shortcode scratch", ALLOCSET_DEFAULT_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(scratch);
  work();
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(scratch);
}

}  // namespace shortcode
