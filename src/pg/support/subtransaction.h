// The one place where an error is caught.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

// Runs `work` in a subtransaction. A unique violation undoes it and is returned; any other error
// comes out unchanged.
ErrorData* catch_unique_violation(FunctionRef<void()> work);

// A backend caches 64 subtransaction ids, and past that the whole server slows down. Half are left
// for the application.
bool subtransactions_are_scarce();

}  // namespace shortcode
