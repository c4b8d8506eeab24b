// Running SQL, changing the role or the GUCs for it, and small questions about relations.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

struct Parameter {
  Oid type;
  NullableDatum datum;
};

// Is called with the columns of each row, in the caller's memory context. The values are valid only
// during the call.
using RowVisitor = FunctionRef<void(std::span<const NullableDatum>)>;

enum class Visibility {
  active,       // what the active snapshot shows
  transaction,  // what a new statement would see
  latest,       // all that is committed, at any isolation level
};

// Runs statements and caches their plans. The plans last as long as the memory context that the
// cache was made in.
class QueryCache {
 public:
  // Returns the number of rows that the statement wrote or gave.
  uint64_t run(const char* sql, std::span<const Parameter> parameters, RowVisitor visit);

  // Runs a statement that should use an index, with sequential scans and JIT turned off.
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

// Runs a query on the catalogs, whose names need no schema. Returns the number of its rows.
uint64_t run_query(const char* sql, std::span<const Parameter> parameters, RowVisitor visit);

// For results that are too large to hold in memory. A cursor survives the commits of a procedure,
// and errors that a later subtransaction catches. It cannot be used after its own fetch has failed.
class Cursor {
 public:
  Cursor(const char* sql, Visibility visibility);

  // Visits up to that many rows, and returns their number.
  size_t fetch(size_t count, RowVisitor visit);
  void close();

 private:
  Portal portal_;
};

// Visits all the rows of a query, as of the latest committed rows.
void stream_query(const char* sql, RowVisitor visit);

// Runs `work` as a foreign key runs its checks: as that role, and with row security not forced on
// a table's owner. An error restores the caller's identity too.
void as_role(Oid role, FunctionRef<void()> work, int more_restrictions = 0);

// Like as_role, for work that may run the owner's own code, such as a trigger or the function of an
// index. Names in that code are looked up in the table's schema, and not on the caller's search
// path, through which the caller could put other code in its place.
void as_table_owner(Oid owner, Oid schema, FunctionRef<void()> work, int more_restrictions = 0);

// Merely inspecting a table can run its owner's code, such as the check of a domain or the constant
// parts of an index's expression. So a superuser, or another member of the owner's role, does such
// work as the owner. Any other caller stays as it is, as it would in a query of its own.
void with_no_more_rights_than_owner(Oid table, FunctionRef<void()> work);

// Runs `work` with these values of GUCs.
struct Guc {
  const char* name;
  const char* value;
};
void with_gucs(std::initializer_list<Guc> gucs, FunctionRef<void()> work);

// Returns the type's name with its schema, and with no length or precision.
const char* qualified_type_name(Oid type);

// Sees the latest committed rows, and ignores the caller's rights.
bool has_rows(Oid table);

const char* qualified_name_of(Oid relation);
Oid owner_of(Oid relation);
const char* quoted_role(Oid role);

}  // namespace shortcode
