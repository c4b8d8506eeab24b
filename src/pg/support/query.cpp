#include "pg/support/query.h"

#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <utils/guc.h>
#include <utils/plancache.h>
}

namespace shortcode {
namespace {

constexpr size_t kMaxParameters = INDEX_MAX_KEYS + 2;

void expect_success(int status) {
  if (status < 0)
    elog(ERROR, "shortcode could not run a query: %s", SPI_result_code_string(status));
}

void visit_rows(MemoryContext context, RowVisitor visit) {
  SPITupleTable* rows = SPI_tuptable;
  if (rows == nullptr) return;
  if (TupleDescAttr(rows->tupdesc, 0)->attlen != -1) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("a column of the space's table changed its type during the call"));
  }
  MemoryContext spi = MemoryContextSwitchTo(context);
  for (HeapTuple row : std::span(rows->vals, rows->numvals)) {
    bool is_null = false;
    const Datum value = heap_getattr(row, 1, rows->tupdesc, &is_null);
    visit(is_null ? std::nullopt : std::optional(view_of(value)));
  }
  MemoryContextSwitchTo(spi);
  SPI_freetuptable(rows);
}

// Gives the nesting level at which to undo it.
int discourage_scans() {
  const int level = NewGUCNestLevel();
  // JIT too: a scan that the query cannot avoid now gets a cost that would start the compiler.
  for (const char* setting : {"enable_seqscan", "jit"}) {
    set_config_option(setting, "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
  return level;
}

}  // namespace

KeptQuery::KeptQuery(const char* sql, bool is_generic)
    : sql_(pstrdup(sql)), is_generic_(is_generic), context_(CurrentMemoryContext) {}

void KeptQuery::prepare(std::span<const Parameter> parameters) {
  std::array<Oid, kMaxParameters> types{};
  std::ranges::transform(parameters, types.begin(), &Parameter::type);
  SPIPlanPtr plan = SPI_prepare_cursor(sql_, static_cast<int>(parameters.size()), types.data(),
                                       is_generic_ ? CURSOR_OPT_GENERIC_PLAN : 0);
  expect_success(plan == nullptr ? SPI_result : SPI_keepplan(plan));
  plan_ = plan;
  cleanup_.func = [](void* kept) { SPI_freeplan(static_cast<SPIPlanPtr>(kept)); };
  cleanup_.arg = plan;
  MemoryContextRegisterResetCallback(context_, &cleanup_);
}

void KeptQuery::execute(std::span<const Parameter> parameters, Visibility visibility) {
  std::array<Datum, kMaxParameters> values;
  std::array<char, kMaxParameters> nulls;
  for (size_t i = 0; i < parameters.size(); ++i) {
    values[i] = parameters[i].datum.value;
    nulls[i] = parameters[i].datum.isnull ? 'n' : ' ';
  }
  Snapshot snapshot = visibility == Visibility::latest ? GetLatestSnapshot() : InvalidSnapshot;
  expect_success(SPI_execute_snapshot(plan_, values.data(), nulls.data(), snapshot, InvalidSnapshot,
                                      visibility == Visibility::statement, true, 0));
}

uint64_t KeptQuery::run(std::span<const Parameter> parameters, Visibility visibility,
                        RowVisitor visit) {
  MemoryContext caller = CurrentMemoryContext;
  SPI_connect();
  if (plan_ == nullptr) prepare(parameters);

  // A lookup that is planned on a tiny table would scan it, however it grows, until an ANALYZE.
  auto* source = static_cast<CachedPlanSource*>(linitial(SPI_plan_get_plan_sources(plan_)));
  const bool is_planned = source->gplan != nullptr && source->gplan->is_valid &&
                          source->gplan->generation == indexed_generation_;
  if (is_planned || source->commandTag != CMDTAG_SELECT) {
    execute(parameters, visibility);
  } else {
    if (source->gplan != nullptr) source->gplan->is_valid = false;
    const int level = discourage_scans();
    execute(parameters, visibility);
    AtEOXact_GUC(true, level);
    if (source->gplan != nullptr) indexed_generation_ = source->gplan->generation;
  }
  const uint64_t processed = SPI_processed;
  visit_rows(caller, visit);
  SPI_finish();
  return processed;
}

void run_command(const char* sql) {
  SPI_connect();
  expect_success(SPI_execute(sql, false, 0));
  SPI_finish();
}

void stream_query(const char* sql, RowVisitor visit) {
  constexpr long kRowsPerFetch = 10'000;
  MemoryContext caller = CurrentMemoryContext;
  SPI_connect();
  CommandCounterIncrement();
  PushCopiedSnapshot(GetLatestSnapshot());
  Portal cursor = SPI_cursor_open_with_args(nullptr, sql, 0, nullptr, nullptr, nullptr, true,
                                            CURSOR_OPT_NO_SCROLL);
  PopActiveSnapshot();
  for (bool more = true; more;) {
    SPI_cursor_fetch(cursor, true, kRowsPerFetch);
    more = SPI_processed > 0;
    visit_rows(caller, visit);
  }
  SPI_cursor_close(cursor);
  SPI_finish();
}

const char* qualified_name_of(Oid relation) {
  const char* name = get_rel_name(relation);
  if (name == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("relation with OID %u does not exist", relation));
  }
  return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name);
}

}  // namespace shortcode
