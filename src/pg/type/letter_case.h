// Changing the case of ASCII letters alone, whatever the locale.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

// Takes a shortcode or text alike.
Datum lower_case_copy(Datum datum);

}  // namespace shortcode
