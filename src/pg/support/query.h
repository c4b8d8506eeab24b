// Running SQL as the caller.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

struct Parameter {
  Oid type;
  NullableDatum datum;
};

// Gets the columns of each row, in the caller's memory context. The values do not last.
using RowVisitor = FunctionRef<void(std::span<const NullableDatum>)>;

enum class Visibility {
  active,       // what the active snapshot shows
  transaction,  // what a new statement would see
  latest,       // all that is committed, at any isolation level
};

// Runs statements, and keeps their plans as long as the memory context that it was made in.
class QueryCache {
 public:
  uint64_t insert(const char* sql, std::span<const Parameter> parameters, RowVisitor visit);

  // For a query that an index serves.
  void look_up(const char* sql, std::span<const Parameter> parameters, Visibility visibility,
               RowVisitor visit);

  // Each role and each choice of columns has a plan of its own, so there must be a limit.
  [[nodiscard]] bool is_full() const { return list_length(plans_) >= kMaxKeptPlans; }

 private:
  static constexpr int kMaxKeptPlans = 64;

  SPIPlanPtr plan_for(const char* sql, std::span<const Parameter> parameters);

  MemoryContext context_ = CurrentMemoryContext;
  List* plans_ = NIL;
};

void run_command(const char* sql);

// For results too large to hold. It sees the latest committed rows.
void stream_query(const char* sql, RowVisitor visit);

// As of the latest committed rows, and whatever the caller's rights.
bool has_rows(Oid table);

const char* qualified_name_of(Oid relation);
Oid owner_of(Oid relation);

}  // namespace shortcode
