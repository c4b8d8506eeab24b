// Inserting whole rows into any space's table.
#include "pg/issue/issue.h"
#include "pg/issue/json_row.h"
#include "pg/support/input.h"

namespace shortcode {

SQL_FUNCTION(insert_row) {
  const Datum fields = required_argument(fcinfo, 1, "fields");
  Item item;
  with_space_for_rows(view_of(required_argument(fcinfo, 0, "space")), [&](Space& space) {
    read_json_row(space, fields, item);
    issue(space, {&item, 1});
  });
  return text_of(item.result().code);
}

}  // namespace shortcode
