#include "pg/space/resolve.h"

#include "pg/store/visibility.h"
#include "pg/support/subtransaction.h"

extern "C" {
#include <rewrite/rewriteHandler.h>
}

namespace shortcode {
namespace {

bool could_be_stored(const Table& table, std::string_view code) {
  // A text column may hold imported codes with any characters.
  if (table.code.type == TEXTOID) return !code.empty() && code.size() <= kMaxCodeLength;
  return !find_code_fault(code);
}

bool has_default(const Table& table, const Column& column) {
  Relation relation = table_open(table.id, NoLock);
  const bool found =
      !is_generated(table.id, column) && build_column_default(relation, column.number) != nullptr;
  table_close(relation, NoLock);
  return found;
}

// With no length or precision, so that nothing is cut or rounded to fit.
Datum read_scope(Oid type, std::string_view text) {
  const Datum value = read_as(type, -1, text);
  if ((type == NAMEOID && text.size() >= NAMEDATALEN) || (type == CHAROID && text.size() > 1)) {
    ereport(ERROR, errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
            errmsg("scope \"%s\" is too long for type %s", excerpt(text), format_type_be(type)));
  }
  return value;
}

// nullptr for a scope that is junk.
const Row* try_row_in_scope(const Table& table, NullableDatum scope) {
  const Oid type = table.scope.type;
  if (!table.scope || scope.isnull || type == TEXTOID || type == VARCHAROID)
    return &row_in_scope(table, scope);
  const Row* row = nullptr;
  catch_error(is_fault_of_input, [&] { row = &row_in_scope(table, scope); });
  return row;
}

}  // namespace

const Row& row_in_scope(const Table& table, NullableDatum scope) {
  if (scope.isnull) {
    if (!table.scope || table.scope_may_be_null || has_default(table, table.scope))
      return kEmptyRow;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("space \"%s\" needs a scope", table.space),
            errdetail("Its codes are unique within each \"%s\", which has no default.",
                      table.scope.name));
  }
  if (!table.scope) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a scope was given, but space \"%s\" has no scope_column", table.space));
  }
  return row_of({table.scope.number, table.scope.type},
                present(read_scope(table.scope.type, view_of(scope.value))));
}

std::optional<FoundRow> resolve(Space& space, std::string_view typed, NullableDatum scope,
                                bool wants_link) {
  const Row* row = try_row_in_scope(space.table(), scope);
  if (row == nullptr) return std::nullopt;
  for (std::optional reading = typed; reading;
       reading = next_reading(*reading, database_encoding())) {
    CHECK_FOR_INTERRUPTS();
    if (!could_be_stored(space.table(), *reading)) continue;
    if (const auto found = find_by_code(space.store, {.code = *reading, .row = row}, wants_link))
      return found;
  }
  return std::nullopt;
}

}  // namespace shortcode
