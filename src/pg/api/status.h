// The rows of the view shortcode.status.
#pragma once

#include "pg/space/stored.h"
#include "pg/support/result_rows.h"

namespace shortcode {

void add_status(const ResultRows& rows, const StoredSpace& stored);

}  // namespace shortcode
