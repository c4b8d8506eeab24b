#include "pg/support/query.h"

#include "pg/support/index_scan.h"
#include "pg/support/memory.h"

namespace shortcode {
namespace {

struct KeptPlan {
  std::string_view sql;
  std::span<const Oid> types;
  // A plan is kept for one role, because the right to call an inlined function is checked only when
  // planning.
  Oid role;
  SPIPlanPtr plan;
};

void expect_success(int status) {
  if (status >= 0) return;
  elog(ERROR, "shortcode could not run a query: %s", SPI_result_code_string(status));
}

// Calls `run` under SPI, and visits the rows that it gave. Returns how many it gave or wrote.
uint64_t with_spi(RowVisitor visit, FunctionRef<void()> run) {
  MemoryContext caller = CurrentMemoryContext;
  SPI_connect();
  run();
  const uint64_t count = SPI_processed;
  if (const SPITupleTable* rows = SPI_tuptable) {
    const auto columns = allocate<NullableDatum>(rows->tupdesc->natts);
    MemoryContextSwitchTo(caller);
    for (HeapTuple row : std::span(rows->vals, rows->numvals)) {
      int number = 0;
      for (NullableDatum& column : columns)
        column.value = heap_getattr(row, ++number, rows->tupdesc, &column.isnull);
      visit(columns);
    }
  }
  SPI_finish();
  return count;
}

std::span<Oid> types_of(std::span<const Parameter> parameters) {
  const auto types = allocate<Oid>(parameters.size());
  std::ranges::transform(parameters, types.begin(), &Parameter::type);
  return types;
}

SPIPlanPtr prepare(const char* sql, std::span<Oid> types) {
  SPIPlanPtr plan = SPI_prepare(sql, static_cast<int>(types.size()), types.data());
  if (plan == nullptr) expect_success(SPI_result);
  return plan;
}

void execute(SPIPlanPtr plan, std::span<const Parameter> parameters, Visibility visibility) {
  const auto values = allocate<Datum>(parameters.size());
  const auto nulls = allocate<char>(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    values[i] = parameters[i].datum.value;
    nulls[i] = parameters[i].datum.isnull ? 'n' : ' ';
  }
  Snapshot snapshot = visibility == Visibility::latest ? GetLatestSnapshot() : InvalidSnapshot;
  expect_success(SPI_execute_snapshot(plan, values.data(), nulls.data(), snapshot, InvalidSnapshot,
                                      visibility == Visibility::active, true, 0));
}

// Code that another role wrote must not change the caller's session, for example its search_path.
void undoing_gucs(FunctionRef<void()> work) {
  const int level = NewGUCNestLevel();
  work();
  AtEOXact_GUC(false, level);
}

}  // namespace

SPIPlanPtr QueryCache::plan_for(const char* sql, std::span<const Parameter> parameters) {
  const auto types = types_of(parameters);
  const std::string_view text = sql;
  for (const KeptPlan* kept : elements_of<KeptPlan>(plans_)) {
    if (kept->sql == text && kept->role == GetUserId() && std::ranges::equal(kept->types, types))
      return kept->plan;
  }

  SPIPlanPtr plan = prepare(sql, types);
  if (is_full()) return plan;
  expect_success(SPI_keepplan(plan));
  const auto free_plan = [](void* kept) { SPI_freeplan(static_cast<SPIPlanPtr>(kept)); };
  on_reset_of(context_, free_plan, plan);
  plans_ = in_context(context_, [&] {
    return lappend(plans_, &make<KeptPlan>(copy_of(text), copy_of<Oid>(types), GetUserId(), plan));
  });
  return plan;
}

uint64_t QueryCache::run(const char* sql, std::span<const Parameter> parameters, RowVisitor visit) {
  return with_spi(visit,
                  [&] { execute(plan_for(sql, parameters), parameters, Visibility::transaction); });
}

void QueryCache::look_up(const char* sql, std::span<const Parameter> parameters,
                         Visibility visibility, RowVisitor visit) {
  // A plan that was made while the table was tiny would go on scanning it until the next ANALYZE,
  // so sequential scans are off. JIT is off because a scan that cannot be avoided then gets a cost
  // high enough to start the compiler. Any run may plan again, so every run needs these GUCs.
  with_spi(visit, [&] {
    with_gucs({{"enable_seqscan", "off"}, {"jit", "off"}},
              [&] { execute(plan_for(sql, parameters), parameters, visibility); });
  });
}

void run_command(const char* sql) {
  SPI_connect();
  expect_success(SPI_execute(sql, false, 0));
  SPI_finish();
}

uint64_t run_query(const char* sql, std::span<const Parameter> parameters, RowVisitor visit) {
  return with_spi(visit, [&] {
    with_gucs({{"search_path", "pg_catalog, pg_temp"}, {"jit", "off"}},
              [&] { execute(prepare(sql, types_of(parameters)), parameters, Visibility::latest); });
  });
}

Cursor::Cursor(const char* sql, Visibility visibility) {
  SPI_connect();
  CommandCounterIncrement();
  PushCopiedSnapshot(visibility == Visibility::latest ? GetLatestSnapshot()
                                                      : GetTransactionSnapshot());
  portal_ = SPI_cursor_open_with_args(nullptr, sql, 0, nullptr, nullptr, nullptr, true,
                                      CURSOR_OPT_NO_SCROLL);
  PopActiveSnapshot();
  SPI_finish();
  PinPortal(portal_);
}

size_t Cursor::fetch(size_t count, RowVisitor visit) {
  return with_spi(visit, [&] { SPI_cursor_fetch(portal_, true, static_cast<long>(count)); });
}

void Cursor::close() {
  UnpinPortal(portal_);
  SPI_cursor_close(portal_);
}

void stream_query(const char* sql, RowVisitor visit) {
  constexpr size_t kRowsPerFetch = 10'000;
  Cursor cursor(sql, Visibility::latest);
  while (cursor.fetch(kRowsPerFetch, visit) > 0) CHECK_FOR_INTERRUPTS();
  cursor.close();
}

void as_role(Oid role, FunctionRef<void()> work, int more_restrictions) {
  Oid caller = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&caller, &restrictions);
  SetUserIdAndSecContext(
      role, restrictions | more_restrictions | SECURITY_LOCAL_USERID_CHANGE | SECURITY_NOFORCE_RLS);
  work();
  SetUserIdAndSecContext(caller, restrictions);
}

void as_table_owner(Oid owner, Oid schema, FunctionRef<void()> work, int more_restrictions) {
  const auto row = catalog_row<FormData_pg_namespace>(NAMESPACEOID, schema);
  const char* path = psprintf("pg_catalog, %s, pg_temp", quote_identifier(NameStr(row.nspname)));
  undoing_gucs([&] {
    with_gucs({{"search_path", path}}, [&] { as_role(owner, work, more_restrictions); });
  });
}

void with_no_more_rights_than_owner(Oid table, FunctionRef<void()> work) {
  const Oid owner = owner_of(table);
  if (GetUserId() == owner || !has_privs_of_role(GetUserId(), owner)) return work();
  undoing_gucs([&] { as_role(owner, work, SECURITY_RESTRICTED_OPERATION); });
}

void with_gucs(std::initializer_list<Guc> gucs, FunctionRef<void()> work) {
  const int level = NewGUCNestLevel();
  for (const auto& [name, value] : gucs)
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  work();
  AtEOXact_GUC(true, level);
}

const char* qualified_type_name(Oid type) {
  return format_type_extended(type, -1, FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
}

bool has_rows(Oid table) {
  Relation relation = table_open(table, NoLock);
  TableScanDesc scan = table_beginscan(require_storage(relation), SnapshotSelf, 0, nullptr, 0);
  TupleTableSlot* slot = table_slot_create(relation, nullptr);
  const bool found = table_scan_getnextslot(scan, ForwardScanDirection, slot);
  ExecDropSingleTupleTableSlot(slot);
  table_endscan(scan);
  table_close(relation, NoLock);
  return found;
}

const char* qualified_name_of(Oid relation) {
  const char* name = get_rel_name(relation);
  if (name == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("relation with OID %u does not exist", relation));
  }
  return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)), name);
}

Oid owner_of(Oid relation) {
  return catalog_row<FormData_pg_class>(RELOID, relation).relowner;
}

const char* quoted_role(Oid role) {
  return quote_identifier(GetUserNameFromId(role, false));
}

}  // namespace shortcode
