// Moving in from another shortener.
#include "pg/import/import.h"
#include "pg/api/report.h"
#include "pg/issue/bulk.h"
#include "pg/space/fitness.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"

namespace shortcode {
namespace {

NullableDatum date_format_argument(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(3)) return kNull;
  const std::string_view format = trim_space(view_of(PG_GETARG_DATUM(3)), database_encoding());
  return format.empty() ? kNull : present(text_of(format));
}

const char* remark_on(const Config& config, const Item& item) {
  if (item.origin != Item::Origin::alias || !config.reserved.contains(item.code)) return nullptr;
  return psprintf("\"%s\" is a reserved word, kept because the link was live", excerpt(item.code));
}

}  // namespace

SQL_FUNCTION(import_links) {
  const std::string_view file = view_of(required_argument(fcinfo, 0, "csv"));
  const bool is_dry_run = DatumGetBool(required_argument(fcinfo, 4, "dry_run"));
  const ResultRows rows(fcinfo);
  with_bulk_turn(view_of(required_argument(fcinfo, 1, "space")), 1, [&](Space& space) {
    require_url_column(space);
    const Header header = read_header(file, space.table(), fcinfo->args[2]);
    const FileLinks links = read_links(header, space.table(), date_format_argument(fcinfo));
    import_links(space, links, is_dry_run);
    for (const Item& item : links.items) {
      rows.add_from([&] {
        const Report report(item, remark_on(space.config, item));
        return std::array{present(Int64GetDatum(links.source_of(item).line)),
                          report.code,
                          present(text_of(item.result().url)),
                          report.status,
                          report.error_code,
                          report.message};
      });
    }
  });
  PG_RETURN_VOID();
}

}  // namespace shortcode
