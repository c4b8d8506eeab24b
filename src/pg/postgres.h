// PostgreSQL's headers, which the builds parse only once, and what every file needs with them.
#pragma once

// The standard headers come first, because PostgreSQL redefines names that they declare.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

extern "C" {
#include <postgres.h>
// PostgreSQL's other headers need its postgres.h to come first.
#include <access/genam.h>
#include <access/heapam.h>
#include <access/htup_details.h>
#include <access/xact.h>
#include <access/xlog.h>
#include <catalog/catalog.h>
#include <catalog/dependency.h>
#include <catalog/index.h>
#include <catalog/indexing.h>
#include <catalog/namespace.h>
#include <catalog/partition.h>
#include <catalog/pg_am.h>
#include <catalog/pg_authid.h>
#include <catalog/pg_collation.h>
#include <catalog/pg_database.h>
#include <catalog/pg_description.h>
#include <catalog/pg_inherits.h>
#include <catalog/pg_namespace.h>
#include <catalog/pg_operator.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_sequence.h>
#include <catalog/pg_statistic.h>
#include <catalog/pg_trigger.h>
#include <catalog/pg_type.h>
#include <commands/comment.h>
#include <commands/defrem.h>
#include <commands/event_trigger.h>
#include <commands/sequence.h>
#include <commands/trigger.h>
#include <common/hashfn.h>
#include <common/shortest_dec.h>
#include <executor/executor.h>
#include <executor/nodeModifyTable.h>
#include <executor/spi.h>
#include <foreign/foreign.h>
#include <funcapi.h>
#include <libpq/pqformat.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <nodes/supportnodes.h>
#include <optimizer/optimizer.h>
#include <parser/parse_coerce.h>
#include <parser/parse_collate.h>
#include <partitioning/partbounds.h>
#include <partitioning/partdesc.h>
#include <pgtime.h>
#include <regex/regex.h>
#include <rewrite/rewriteHandler.h>
#include <storage/bufmgr.h>
#include <storage/lmgr.h>
#include <storage/lock.h>
#include <storage/proc.h>
#include <tcop/deparse_utility.h>
#include <tcop/utility.h>
#include <utils/acl.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/date.h>
#include <utils/datetime.h>
#include <utils/datum.h>
#include <utils/fmgroids.h>
#include <utils/guc.h>
#include <utils/hsearch.h>
#include <utils/inval.h>
#include <utils/json.h>
#include <utils/jsonb.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/numeric.h>
#include <utils/partcache.h>
#include <utils/portal.h>
#include <utils/rel.h>
#include <utils/resowner.h>
#include <utils/rls.h>
#include <utils/ruleutils.h>
#include <utils/selfuncs.h>
#include <utils/snapmgr.h>
#include <utils/sortsupport.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>
#include <utils/tuplestore.h>
#include <utils/typcache.h>
#include <utils/varlena.h>
}

#include "pg/versions.h"

// Defines a function that the install script can name.
#define SQL_FUNCTION(name)                              \
  extern "C" {                                          \
  PGDLLEXPORT Datum shortcode_##name(PG_FUNCTION_ARGS); \
  PG_FUNCTION_INFO_V1(shortcode_##name);                \
  }                                                     \
  extern "C" Datum shortcode_##name([[maybe_unused]] PG_FUNCTION_ARGS)

// Marks our errors as ours, in ErrorData::domain. There are no translations.
#undef TEXTDOMAIN
#define TEXTDOMAIN "shortcode"

namespace shortcode {

// A borrowed callable. Unlike std::function it has no destructor for an error to skip.
template <typename Signature>
class FunctionRef;

template <typename Result, typename... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <typename Callable>
  requires std::is_trivially_destructible_v<Callable> FunctionRef(
      const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

constexpr NullableDatum kNull = {0, true};

constexpr NullableDatum present(Datum value) {
  return {value, false};
}

inline bool is_heap(Relation table) {
  return table->rd_tableam == GetHeapamTableAmRoutine();
}

inline std::span<Trigger> triggers_in(const TriggerDesc* triggers) {
  if (triggers == nullptr) return {};
  return {triggers->triggers, static_cast<size_t>(triggers->numtriggers)};
}

// The result lasts only while the relation is open.
inline std::span<const Trigger> triggers_of(Relation relation) {
  return triggers_in(relation->trigdesc);
}

// Returns a copy of the fixed-size columns of the catalog row with this OID.
template <typename Form>
Form catalog_row(SysCacheIdentifier cache, Oid id) {
  HeapTuple row = SearchSysCache1(cache, ObjectIdGetDatum(id));
  if (row == nullptr) elog(ERROR, "cache lookup failed for object %u", id);
  const Form form = *reinterpret_cast<Form*>(GETSTRUCT(row));
  ReleaseSysCache(row);
  return form;
}

// For a range-based loop over a List of pointers to T.
template <typename T>
std::span<T*> elements_of(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(T*));
  if (list == NIL) return {};
  return {reinterpret_cast<T**>(list->elements), static_cast<size_t>(list->length)};
}

}  // namespace shortcode
