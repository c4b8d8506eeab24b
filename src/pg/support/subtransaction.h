// The one place where an error is caught.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

using ErrorTest = bool (*)(int sqlstate);

// Whether the values that were given are to blame, and not the caller, the space or the server.
bool is_fault_of_input(int sqlstate);

// Runs `work` in a subtransaction. An expected error undoes it and is returned; any other comes out
// unchanged.
ErrorData* catch_error(ErrorTest is_expected, FunctionRef<void()> work);

// The same, but it is also undone if `work` gives false.
ErrorData* catch_error_or_undo(ErrorTest is_expected, FunctionRef<bool()> work);

// A backend caches 64 subtransaction ids, and past that the whole server slows down. Half are left
// for the application.
bool subtransactions_are_scarce();

}  // namespace shortcode
