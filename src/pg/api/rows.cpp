// Inserting whole rows into any space's table.
#include "pg/api/report.h"
#include "pg/issue/issue.h"
#include "pg/issue/json_row.h"
#include "pg/support/input.h"
#include "pg/support/result_rows.h"

namespace shortcode {
namespace {

std::string_view space_name_argument(FunctionCallInfo fcinfo) {
  return view_of(required_argument(fcinfo, 0, "space"));
}

OnError on_error_argument(FunctionCallInfo fcinfo) {
  const std::string_view action = view_of(required_argument(fcinfo, 2, "on_error"));
  if (equal_ignoring_case(action, "stop")) return OnError::stop;
  if (equal_ignoring_case(action, "skip")) return OnError::skip;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("on_error must be 'stop' or 'skip', not '%s'", excerpt(action)));
}

JsonbContainer* rows_argument(FunctionCallInfo fcinfo) {
  Jsonb* rows = DatumGetJsonbP(required_argument(fcinfo, 1, "rows"));
  if (!JB_ROOT_IS_ARRAY(rows) || JB_ROOT_IS_SCALAR(rows)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("rows must be a JSON array"),
            errhint("Each element is an object whose keys are column names."));
  }
  check_row_count(JB_ROOT_COUNT(rows));
  return &rows->root;
}

}  // namespace

SQL_FUNCTION(insert_row) {
  const JsonbValue fields = value_in(required_argument(fcinfo, 1, "fields"));
  Item item;
  with_space_for_rows(space_name_argument(fcinfo), [&](Space& space) {
    JsonRowReader(space).read(fields, item);
    issue(space, {&item, 1});
  });
  return text_of(item.result().code);
}

SQL_FUNCTION(insert_rows) {
  JsonbContainer* objects = rows_argument(fcinfo);
  const OnError on_error = on_error_argument(fcinfo);
  const ResultRows rows(fcinfo);
  with_bulk_turn(space_name_argument(fcinfo), JsonContainerSize(objects), [&](Space& space) {
    const auto batch = allocate<Item>(JsonContainerSize(objects));
    JsonRowReader reader(space);
    JsonbIterator* elements = JsonbIteratorInit(objects);
    JsonbValue element;
    JsonbIteratorNext(&elements, &element, true);
    check_each(batch, on_error, [&](Item& item) {
      JsonbIteratorNext(&elements, &element, true);
      reader.read(element, item);
    });
    issue_in_turn(space, batch, on_error);

    int64_t ord = 0;
    for (const Item& item : batch) {
      rows.add_from([&] {
        const Report report(item);
        return std::array{present(Int64GetDatum(++ord)), report.code, report.status,
                          report.error_code, report.message};
      });
    }
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(insert_codes) {
  const int count = count_argument(fcinfo, 1);
  const JsonbValue fields = value_in(required_argument(fcinfo, 2, "fields"));
  const ResultRows rows(fcinfo);
  with_bulk_turn(space_name_argument(fcinfo), count, [&](Space& space) {
    Item model{.wants_own_row = true};
    JsonRowReader(space).read(fields, model);
    if (model.origin == Item::Origin::alias) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("fields cannot give \"%s\", since each row gets a code of its own",
                     space.table().code.name));
    }
    if (model.has_url()) check_url(model.url, space.config.schemes);
    model.row = &with_prefix(space.generator, *model.row);
    const auto copy_model = [&](Item& item) -> size_t {
      item = model;
      return 0;
    };
    issue_in_chunks(space, count, kCodesPerChunk, copy_model, [&](const Item& item) {
      rows.add_from([&] { return std::array{present(text_of(item.result().code))}; });
    });
  });
  PG_RETURN_VOID();
}

}  // namespace shortcode
