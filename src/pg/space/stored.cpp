#include "pg/space/stored.h"

#include "pg/settings/registry.h"
#include "pg/support/text.h"

extern "C" {
#include <utils/inval.h>
}

namespace shortcode {
namespace {

bool is_readable(CodeColumn column) {
  return caller_may(column.table, column.number, ACL_SELECT);
}

}  // namespace

Settings StoredSpace::with_place() const {
  Settings whole = settings;
  whole.set("target", ObjectIdGetDatum(code_column.table));
  whole.set("code_column", name_of(get_attname(code_column.table, code_column.number, false)));
  return whole;
}

std::optional<StoredSpace> try_find_space(std::string_view name) {
  // The second look tells a table that is gone from a space that has just moved to another.
  for (Oid missing = InvalidOid;; AcceptInvalidationMessages()) {
    const auto settings = find_settings(name);
    if (!settings) return std::nullopt;
    const Oid sequence = settings->sequence();
    if (const auto column = find_code_column(sequence)) return StoredSpace{*settings, *column};
    if (sequence == missing) return std::nullopt;
    missing = sequence;
  }
}

StoredSpace find_space(std::string_view name) {
  if (const auto stored = try_find_space(name)) return *stored;
  if (find_settings(name)) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("the table of space \"%s\" no longer exists", excerpt(name)),
            errdetail("It was dropped, or its code column or that column's sequence was."),
            errhint("shortcode.create_space can use the name again."));
  }
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
          errmsg("space \"%s\" does not exist", excerpt(name)),
          errhint("The view shortcode.spaces lists those that do."));
}

StoredSpace lock_space(std::string_view name, LOCKMODE mode, FunctionRef<void(Oid table)> check) {
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    const StoredSpace stored = find_space(name);
    check(stored.code_column.table);
    LockRelationOid(stored.code_column.table, mode);
    if (find_code_column(stored.settings.sequence()) == stored.code_column) return stored;
  }
}

std::optional<StoredSpace> find_readable_space(std::string_view name) {
  const auto stored = try_find_space(name);
  return stored && is_readable(stored->code_column) ? stored : std::nullopt;
}

void for_each_readable_space(FunctionRef<void(const StoredSpace&)> visit) {
  for_each_settings([&](const Settings& settings) {
    const auto column = find_code_column(settings.sequence());
    if (column && is_readable(*column)) visit({settings, *column});
  });
}

}  // namespace shortcode
