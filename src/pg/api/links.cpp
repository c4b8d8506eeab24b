// Making links.
#include "pg/issue/issue.h"
#include "pg/space/fitness.h"
#include "pg/store/table/liveness.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"

namespace shortcode {
namespace {

// The row of a call that takes only a URL and an expiry.
const Row& link_row(const Space& space, NullableDatum expires_at) {
  require_url_column(space);
  if (expires_at.isnull) return kEmptyRow;
  const Table& table = space.table();
  if (!table.expiry) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("expires_at was given, but table %s has no expiry column", table.name),
            space.config.settings.is_none("expires_column")
                ? errhint("Name one with the setting expires_column.")
                : errhint("Run: ALTER TABLE %s ADD expires_at timestamptz;", table.name));
  }
  const auto [field, value] =
      value_for_time(table, table.expiry, DatumGetTimestampTz(expires_at.value));
  return row_of(field, present(value));
}

}  // namespace

SQL_FUNCTION(insert_link) {
  Item item{.url = view_of(required_argument(fcinfo, 0, "url"))};
  if (!PG_ARGISNULL(1)) item.set_alias(view_of(PG_GETARG_DATUM(1)));
  with_space_for_rows(view_of(required_argument(fcinfo, 3, "space")), [&](Space& space) {
    item.row = &link_row(space, fcinfo->args[2]);
    issue(space, {&item, 1});
  });
  return text_of(item.result().code);
}

SQL_FUNCTION(insert_links) {
  ArrayType* urls = DatumGetArrayTypeP(required_argument(fcinfo, 0, "urls"));
  const size_t count = count_elements(urls);
  const ResultRows rows(fcinfo);
  with_bulk_turn(view_of(required_argument(fcinfo, 2, "space")), count, [&](Space& space) {
    const Row& row = link_row(space, fcinfo->args[1]);
    ArrayIterator elements = array_create_iterator(urls, 0, nullptr);
    size_t read = 0;
    const auto next_url = [&](Item& item) -> size_t {
      NullableDatum url = kNull;
      array_iterate(elements, &url.value, &url.isnull);
      ++read;
      if (url.isnull) {
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("URL in element %zu is null", read));
      }
      item.url = view_of(url.value);
      item.row = &row;
      item.wants_stored_url = true;
      return 0;
    };
    int64_t ord = 0;
    issue_in_chunks(space, count, kLinksPerChunk, next_url, [&](const Item& item) {
      rows.add_from([&] {
        const Link link = item.result();
        return std::array{present(Int64GetDatum(++ord)), present(text_of(link.url)),
                          present(text_of(link.code))};
      });
    });
  });
  PG_RETURN_VOID();
}

}  // namespace shortcode
