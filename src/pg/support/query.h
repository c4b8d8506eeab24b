// Running SQL as the caller.
#pragma once

#include "pg/postgres.h"
#include "pg/support/function_ref.h"

namespace shortcode {

struct Parameter {
  Oid type;
  NullableDatum datum;
};

// Gets the first column of each row, which is text, or nothing for a NULL. The view does not last.
using RowVisitor = FunctionRef<void(std::optional<std::string_view>)>;

enum class Visibility {
  statement,    // what the calling statement sees, with the rows that it has made
  transaction,  // what a new statement would see
  latest,       // all that is committed, at any isolation level
};

// A statement whose plan is kept as long as the memory context that it was made in.
class KeptQuery {
 public:
  KeptQuery(const char* sql, bool is_generic);

  [[nodiscard]] std::string_view sql() const { return sql_; }

  // Gives the number of rows processed. The parameters' types are the same on every call.
  uint64_t run(std::span<const Parameter> parameters, Visibility visibility, RowVisitor visit);

 private:
  void prepare(std::span<const Parameter> parameters);
  void execute(std::span<const Parameter> parameters, Visibility visibility);

  const char* sql_;
  bool is_generic_;
  MemoryContext context_;
  MemoryContextCallback cleanup_{};
  SPIPlanPtr plan_ = nullptr;
  int indexed_generation_ = -1;  // of the last plan that was made with scans discouraged
};

void run_command(const char* sql);

// For results too large to hold. It sees the latest committed rows.
void stream_query(const char* sql, RowVisitor visit);

const char* qualified_name_of(Oid relation);

}  // namespace shortcode
