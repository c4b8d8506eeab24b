// PostgreSQL's headers, and what every file needs with them.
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
// The others need that one first.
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

#include "pg/versions.h"

// Defines a function that the install script can name.
#define SQL_FUNCTION(name)                              \
  extern "C" {                                          \
  PGDLLEXPORT Datum shortcode_##name(PG_FUNCTION_ARGS); \
  PG_FUNCTION_INFO_V1(shortcode_##name);                \
  }                                                     \
  extern "C" Datum shortcode_##name([[maybe_unused]] PG_FUNCTION_ARGS)

namespace shortcode {

constexpr NullableDatum kNull = {0, true};

constexpr NullableDatum present(Datum value) {
  return {value, false};
}

inline bool is_heap(Relation table) {
  return table->rd_tableam == GetHeapamTableAmRoutine();
}

// For a range-based loop over a List of pointers to T.
template <typename T>
std::span<T*> elements_of(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(T*));
  if (list == NIL) return {};
  return {reinterpret_cast<T**>(list->elements), static_cast<size_t>(list->length)};
}

}  // namespace shortcode
