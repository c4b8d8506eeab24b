// Adding a line of context to the errors that some work raises.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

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
