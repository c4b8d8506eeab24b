// PostgreSQL's headers, and the differences between its versions.
#pragma once

// First, because PostgreSQL redefines names that the standard library declares.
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

#if PG_VERSION_NUM < 160000
// It is empty there, and hidden visibility would hide every entry point.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#else
#include <varatt.h>
#endif

#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <catalog/namespace.h>
#include <catalog/pg_namespace.h>
#include <catalog/pg_proc.h>
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <executor/spi.h>
#include <fmgr.h>
#include <funcapi.h>
#include <mb/pg_wchar.h>
#include <miscadmin.h>
#include <storage/lmgr.h>
#include <utils/acl.h>
#include <utils/array.h>
#include <utils/builtins.h>
#include <utils/fmgroids.h>
#include <utils/lsyscache.h>
#include <utils/memutils.h>
#include <utils/rel.h>
#include <utils/snapmgr.h>
#include <utils/syscache.h>
#include <utils/timestamp.h>
}

// Defines a function that the install script can name.
#define SQL_FUNCTION(name)                              \
  extern "C" {                                          \
  PGDLLEXPORT Datum shortcode_##name(PG_FUNCTION_ARGS); \
  PG_FUNCTION_INFO_V1(shortcode_##name);                \
  }                                                     \
  extern "C" Datum shortcode_##name([[maybe_unused]] PG_FUNCTION_ARGS)

#if PG_VERSION_NUM < 160000
#define errsave(context, ...) ereport(ERROR, __VA_ARGS__)
#endif

namespace shortcode {

constexpr NullableDatum kNull = {0, true};

constexpr NullableDatum present(Datum value) {
  return {value, false};
}

inline bool is_heap(Relation table) {
  return table->rd_tableam == GetHeapamTableAmRoutine();
}

inline bool caller_owns(Oid relation) {
#if PG_VERSION_NUM < 160000
  return pg_class_ownercheck(relation, GetUserId());
#else
  return object_ownercheck(RelationRelationId, relation, GetUserId());
#endif
}

inline bool caller_may_use_schema(Oid schema) {
#if PG_VERSION_NUM < 160000
  return pg_namespace_aclcheck(schema, GetUserId(), ACL_USAGE) == ACLCHECK_OK;
#else
  return object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE) == ACLCHECK_OK;
#endif
}

inline bool caller_may_execute(Oid function) {
#if PG_VERSION_NUM < 160000
  return pg_proc_aclcheck(function, GetUserId(), ACL_EXECUTE) == ACLCHECK_OK;
#else
  return object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE) == ACLCHECK_OK;
#endif
}

inline IndexScanDesc begin_index_scan(Relation table, Relation index, Snapshot snapshot, int keys) {
#if PG_VERSION_NUM < 180000
  return index_beginscan(table, index, snapshot, keys, 0);
#else
  return index_beginscan(table, index, snapshot, nullptr, keys, 0);
#endif
}

}  // namespace shortcode
