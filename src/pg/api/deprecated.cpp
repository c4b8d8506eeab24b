// The symbols that only the scripts of earlier releases need.
#include "pg/api/calls.h"

namespace shortcode {

// The view shortcode.status of 1.0.0 calls this.
SQL_FUNCTION(status) {
  const ResultRows rows(fcinfo);
  for_each_readable_space([&](const StoredSpace& stored) { add_status(rows, stored); },
                          Audience::monitors);
  PG_RETURN_VOID();
}

}  // namespace shortcode
