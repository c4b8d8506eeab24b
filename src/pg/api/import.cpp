// Moving in from another shortener.
#include "pg/import/import.h"
#include "pg/api/report.h"
#include "pg/issue/issue.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"

namespace shortcode {
namespace {

std::string_view date_format_argument(FunctionCallInfo fcinfo) {
  return PG_ARGISNULL(3) ? "" : trim_space(view_of(PG_GETARG_DATUM(3)), database_encoding());
}

void add_report(const ResultRows& rows, Space& space, const FileLinks& links) {
  for (const Item& item : links.items) {
    rows.add_from([&] {
      const Source& source = links.source_of(item);
      const Report report(item, remark_on(space, item, source));
      return std::array{present(Int64GetDatum(source.line)),
                        report.code,
                        item.has_url() ? present(text_of(item.result().url)) : kNull,
                        report.status,
                        report.error_code,
                        report.message};
    });
  }
}

}  // namespace

SQL_FUNCTION(import_links) {
  const std::string_view file = view_of(required_argument(fcinfo, 0, "csv"));
  const std::string_view name = view_of(required_argument(fcinfo, 1, "space"));
  const bool is_dry_run = DatumGetBool(required_argument(fcinfo, 4, "dry_run"));
  const ResultRows rows(fcinfo);
  const auto import_file = [&] {
    with_bulk_turn(name, 1, [&](Space& space) {
      const Table& table = space.table();
      const Mappings mappings = read_mappings(table, fcinfo->args[2]);
      const Sheet sheet = find_layout(file, table, mappings);
      const Plan plan = make_plan(sheet, table, mappings);
      announce(plan, table, is_dry_run);
      const FileLinks links = read_links(plan, table, DateReader(date_format_argument(fcinfo)));
      import_links(space, links, is_dry_run);
      add_report(rows, space, links);
    });
  };
  if (is_dry_run) {
    rehearse(import_file);
  } else {
    import_file();
  }
  PG_RETURN_VOID();
}

}  // namespace shortcode
