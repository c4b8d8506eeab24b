// Calls that make codes: for new rows, for the rows of a file or a table, and ahead of their rows.
#include "pg/api/calls.h"
#include "pg/import/import.h"
#include "pg/issue/issue.h"
#include "pg/space/definition.h"
#include "pg/space/fitness.h"
#include "pg/strategies/candidates.h"
#include "pg/support/lock.h"

namespace shortcode {
namespace {

int count_argument(FunctionCallInfo fcinfo, int position) {
  const int count = DatumGetInt32(required_argument(fcinfo, position, "count"));
  if (count < 0) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("count must not be negative"));
  }
  return count;
}

// The columns in which a call says what became of a row.
struct Report {
  // `remark` is the message of a row that was not refused.
  explicit Report(const Item& item, const char* remark = nullptr) {
    using State = Item::State;
    const bool is_refused = item.state == State::refused;
    if (!is_refused || item.origin == Item::Origin::alias)
      code = present(text_of(item.result().code));
    status = present(text_of(is_refused                    ? "refused"
                             : item.state == State::exists ? "exists"
                             : item.state == State::reused ? "reused"
                                                           : "inserted"));
    if (is_refused) error_code = present(text_of(unpack_sql_state(item.refusal->sqlstate)));
    if (is_refused || remark != nullptr)
      message = present(text_of(is_refused ? item.refusal->message : remark));
  }

  NullableDatum code = kNull;
  NullableDatum status = kNull;
  NullableDatum error_code = kNull;
  NullableDatum message = kNull;
};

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

OnError on_error_argument(FunctionCallInfo fcinfo) {
  const std::string_view action = required_text(fcinfo, 2, "on_error");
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

Space& space_to_write(FunctionCallInfo fcinfo) {
  return open_space(required_text(fcinfo, 0, "space"), Access::write);
}

[[noreturn]] void report_wrong_strategy(const char* function, const Space& space,
                                        const char* hint) {
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("%s is not supported for space \"%s\", whose strategy is \"%s\"", function,
                 space.config.name, space.strategy().name),
          errhint("%s", hint));
}

}  // namespace

SQL_FUNCTION(insert_link) {
  Item item{.url = required_text(fcinfo, 0, "url")};
  if (!PG_ARGISNULL(1)) item.set_alias(view_of(PG_GETARG_DATUM(1)));
  with_space_for_rows(required_text(fcinfo, 3, "space"), [&](Space& space) {
    item.row = &link_row(space, fcinfo->args[2]);
    issue(space, {&item, 1});
  });
  return text_of(item.result().code);
}

SQL_FUNCTION(insert_links) {
  ArrayType* urls = DatumGetArrayTypeP(required_argument(fcinfo, 0, "urls"));
  const size_t count = count_elements(urls);
  const ResultRows rows(fcinfo);
  with_bulk_turn(required_text(fcinfo, 2, "space"), count, [&](Space& space) {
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

SQL_FUNCTION(insert_row) {
  const JsonbValue fields = value_in(required_argument(fcinfo, 1, "fields"));
  Item item;
  with_space_for_rows(required_text(fcinfo, 0, "space"), [&](Space& space) {
    JsonRowReader(space).read(fields, item);
    issue(space, {&item, 1});
  });
  return text_of(item.result().code);
}

SQL_FUNCTION(insert_rows) {
  JsonbContainer* objects = rows_argument(fcinfo);
  const OnError on_error = on_error_argument(fcinfo);
  const ResultRows rows(fcinfo);
  with_bulk_turn(required_text(fcinfo, 0, "space"), JsonContainerSize(objects), [&](Space& space) {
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
  with_bulk_turn(required_text(fcinfo, 0, "space"), count, [&](Space& space) {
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

SQL_FUNCTION(import_links) {
  const std::string_view file = required_text(fcinfo, 0, "csv");
  const std::string_view name = required_text(fcinfo, 1, "space");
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

SQL_FUNCTION(backfill) {
  const std::string_view space = copy_of(required_text(fcinfo, 0, "space"));
  const int batch_size = DatumGetInt32(required_argument(fcinfo, 1, "batch_size"));
  if (batch_size < 1) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("batch_size must be at least 1, not %d", batch_size));
  }
  check_row_count(batch_size);
  const bool may_commit = fcinfo->context != nullptr && IsA(fcinfo->context, CallContext) &&
                          !castNode(CallContext, fcinfo->context)->atomic && !IsSubTransaction();
  backfill(space, batch_size, may_commit);
  PG_RETURN_VOID();
}

SQL_FUNCTION(next_code) {
  Space& space = space_to_write(fcinfo);
  require_possible(EarlyCodes::next_code, space);
  return text_of(choose_early_code(space.generator, kEmptyRow));
}

SQL_FUNCTION(lease) {
  const int count = count_argument(fcinfo, 1);
  // create_space may replace a space that has only its mirror, which would forget its leases. So
  // the space is registered first.
  if (space_to_write(fcinfo).is_adopted) register_adopted_space(view_of(PG_GETARG_DATUM(0)));
  Space& space = space_to_write(fcinfo);
  if (space.strategy().lease == nullptr) {
    report_wrong_strategy("lease", space, "It needs counter, scrambled, snowflake or pool.");
  }
  const ResultRows rows(fcinfo);
  space.strategy().lease(space.generator, count, [&](std::string_view code) {
    rows.add(std::array{present(text_of(code))});
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(refill) {
  const int count = count_argument(fcinfo, 1);
  const Space& before_turn = space_to_write(fcinfo);
  require_owner(before_turn.table().id);

  // Two refills take turns, or both would make up the same shortfall.
  Lock(Lock::Purpose::refill_turn, before_turn.config.sequence).acquire();
  Space& space = space_to_write(fcinfo);
  require_owner(space.table().id);
  if (space.strategy().refill == nullptr) report_wrong_strategy("refill", space, "It needs pool.");
  int64_t added = 0;
  with_no_more_rights_than_owner(space.table().id,
                                 [&] { added = space.strategy().refill(space.generator, count); });
  PG_RETURN_INT64(added);
}

}  // namespace shortcode
