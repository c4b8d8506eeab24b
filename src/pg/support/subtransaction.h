// The one place where an error is caught, or is given a line of context.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

using ErrorTest = bool (*)(int sqlstate);

// Whether the error blames the given values, and not the caller's rights, the space or the server.
bool is_fault_of_input(int sqlstate);

// Runs `work` in a subtransaction, which any error rolls back. An expected error is returned, and
// any other is raised again unchanged.
ErrorData* catch_error(ErrorTest is_expected, FunctionRef<void()> work);

// Like catch_error, but the subtransaction is also rolled back if `work` returns false.
ErrorData* catch_error_or_undo(ErrorTest is_expected, FunctionRef<bool()> work);

// Whether this transaction has used its share of subtransactions. A backend caches 64
// subtransaction xids, and past that the whole server slows down. We leave half for the
// application.
bool subtransactions_are_scarce();

// `describe` calls errcontext, and runs only if `work` reports something. Returns what `work` does.
template <typename Describe, typename Work>
decltype(auto) with_error_context(Describe describe, Work work) {
  ErrorContextCallback context{error_context_stack,
                               [](void* given) { (*static_cast<Describe*>(given))(); }, &describe};
  error_context_stack = &context;
  decltype(auto) result = work();
  error_context_stack = context.previous;
  return result;
}

}  // namespace shortcode
