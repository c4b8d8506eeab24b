// Making and resolving links and other rows.
#include "pg/claim/bulk.h"
#include "pg/claim/single.h"
#include "pg/space/cache.h"
#include "pg/space/fitness.h"
#include "pg/space/resolve.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

Space& open_for_links(Datum name, Access access) {
  Space& space = open_space(view_of(name), access);
  require_url_column(space);
  return space;
}

Datum insert(Space& space, const Row& row, std::string_view url,
             std::optional<std::string_view> alias) {
  return text_of(alias ? insert_with_alias(space, row, url, *alias)
                       : insert_with_new_code(space, row, url));
}

}  // namespace

SQL_FUNCTION(insert_link) {
  const Datum url = required_argument(fcinfo, 0, "url");
  const auto alias = PG_ARGISNULL(1) ? std::nullopt : std::optional(view_of(PG_GETARG_DATUM(1)));
  Space& space = open_for_links(required_argument(fcinfo, 3, "space"), Access::write);
  const Row row = row_with_expiry(space, fcinfo->args[2]);
  return insert(space, row, check_url(view_of(url), space.schemes), alias);
}

SQL_FUNCTION(insert_links) {
  ArrayType* urls = DatumGetArrayTypeP(required_argument(fcinfo, 0, "urls"));
  Space& space = open_for_links(required_argument(fcinfo, 2, "space"), Access::write);
  const ResultRows rows(fcinfo);
  int64_t ord = 0;
  insert_many(space, row_with_expiry(space, fcinfo->args[1]), urls,
              [&](std::string_view url, std::string_view code) {
                CHECK_FOR_INTERRUPTS();
                const std::array row = {present(Int64GetDatum(++ord)), present(text_of(url)),
                                        present(text_of(code))};
                rows.add(row);
                pfree(DatumGetPointer(row[1].value));
                pfree(DatumGetPointer(row[2].value));
              });
  PG_RETURN_VOID();
}

SQL_FUNCTION(insert_row) {
  const Datum json = required_argument(fcinfo, 1, "fields");
  Space& space = open_space(view_of(required_argument(fcinfo, 0, "space")), Access::write);
  const JsonRow given = read_json_row(space, json);
  if (space.strategy->needs_url && !given.url && !given.alias) {
    ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
            errmsg("fields must give \"%s\", from which space \"%s\" makes its codes",
                   space.url_column, space.name));
  }
  return insert(space, given.row, given.url ? check_url(*given.url, space.schemes) : "",
                given.alias);
}

SQL_FUNCTION(resolve_link) {
  Space& space = open_for_links(PG_GETARG_DATUM(1), Access::read);
  const NullableDatum url =
      resolve(space, trim_pasted_code(view_of(PG_GETARG_DATUM(0)), database_encoding()));
  fcinfo->isnull = url.isnull;
  return url.value;
}

}  // namespace shortcode
