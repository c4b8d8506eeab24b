// Columns of a space's table.
#pragma once

#include "pg/store/rows/item.h"

namespace shortcode {

struct CodeColumn {
  Oid table;
  AttrNumber number;

  bool operator==(const CodeColumn&) const = default;
};

// The column that owns a space's sequence. Nothing once the table or column has been dropped.
std::optional<CodeColumn> find_code_column(Oid sequence);

// The longest code that the column takes.
int length_limit_of(CodeColumn column);

// Whether the caller has these of SELECT, INSERT and UPDATE on the table, or on that column.
bool caller_may(Oid table, AttrNumber column, AclMode rights);

struct Column {
  AttrNumber number = InvalidAttrNumber;
  const char* name = nullptr;
  Oid type = InvalidOid;  // the base type, if the column has a domain
  bool is_domain = false;
  Oid collation = InvalidOid;
  Field field{};  // with the column's own type, so that a value read as that type needs no cast

  explicit operator bool() const { return number != InvalidAttrNumber; }
  [[nodiscard]] const char* quoted() const { return quote_identifier(name); }

  // A partition may have its columns in another order.
  [[nodiscard]] AttrNumber number_in(Oid partition) const {
    return *this ? get_attnum(partition, name) : AttrNumber{InvalidAttrNumber};
  }
};

Column column_at(Oid table, AttrNumber number);

// Returns an empty Column if the table has none of that name, or the name is nullptr.
Column find_column(Oid table, const char* name);
Column find_column(Oid table, std::string_view name);

// Raises an error if the table has no such column.
Column require_column(Oid table, std::string_view name);

constexpr bool is_time_type(Oid type) {
  return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
}

// `table` is the table's name, for the error.
void require_time_type(const Column& column, const char* table);

bool is_generated(Oid table, const Column& column);
bool mentions_column(void* expression, AttrNumber column);

// Visits the type if it is a domain, and then the domains that it is built on.
void for_each_domain(Oid type, FunctionRef<void(const FormData_pg_type&)> visit);

// Whether a NOT NULL constraint on the column or its domain holds for every row.
bool is_not_null(Relation table, const Column& column);

// Whether one holds for new rows, as a constraint that is NOT VALID does.
bool refuses_null(Relation table, const Column& column);

enum class Default : uint8_t { none, constant, stable, new_each_time };
Default kind_of_default(Relation table, const Column& column);

// What the column gets from an INSERT that leaves it out.
NullableDatum evaluate_default(Oid table, const Column& column);

struct NamedField {
  std::string_view name;
  Field field;
  bool is_scalar;  // no domain, array, row or JSON
  Oid input_parameter;
  FmgrInfo input;

  // Converts the text with the type's input function.
  Datum read(std::string_view text);
};

// A table's columns by name. They last as long as the memory context that the cache was made in.
class FieldCache {
 public:
  // Refuses a name that is no column.
  NamedField& named(Oid table, std::string_view name);

 private:
  MemoryContext context_ = CurrentMemoryContext;
  List* fields_ = NIL;  // in order of name
};

}  // namespace shortcode
