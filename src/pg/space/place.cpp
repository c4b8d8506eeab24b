#include "pg/space/place.h"

#include "pg/support/memory.h"
#include "pg/support/query.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

void for_each_name(const Settings& settings, FunctionRef<void(std::string_view)> visit) {
  if (!settings.is_set("table_names")) return;
  for_each_text(DatumGetArrayTypeP(settings["table_names"]),
                [&](std::optional<std::string_view> name) { visit(name.value_or("")); });
}

void for_each_former_name(const StoredSpace& stored,
                          FunctionRef<void(const char* name, Oid schema)> visit) {
  const char* present_name = qualified_name_of(stored.code_column.table);
  for_each_name(stored.settings, [&](std::string_view qualified) {
    List* parts = NIL;
    if (qualified == present_name ||
        !SplitIdentifierString(const_cast<char*>(copy_of(qualified).data()), '.', &parts) ||
        list_length(parts) != 2) {
      return;
    }
    const auto names = elements_of<char>(parts);
    visit(names[1], get_namespace_oid(names[0], true));
  });
}

// A view of the old name is how an application survives a rename, so it does not count. Neither
// does a stranger's table, because whoever makes a swap has the rights of the owner.
Oid find_successor(const StoredSpace& stored) {
  Oid successor = InvalidOid;
  for_each_former_name(stored, [&](const char* name, Oid schema) {
    const Oid other = get_relname_relid(name, schema);
    const char kind = get_rel_relkind(other);
    if ((kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE) &&
        other != stored.code_column.table &&
        has_privs_of_role(owner_of(other), owner_of(stored.code_column.table))) {
      successor = other;
    }
  });
  return successor;
}

}  // namespace

bool is_displaced(const StoredSpace& stored) {
  return OidIsValid(find_successor(stored));
}

void require_not_displaced(const StoredSpace& stored) {
  const Oid successor = find_successor(stored);
  if (!OidIsValid(successor)) return;
  const char* name = qualified_name_of(stored.code_column.table);
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the table of space \"%s\" was renamed to %s, and %s is now another table",
                 excerpt(view_of(stored.settings["name"])), name, qualified_name_of(successor)),
          errhint("Give shortcode.define_space the right one as its target: %s to move the space "
                  "there, or %s to keep it where it is.",
                  qualified_name_of(successor), name));
}

List* hashes_of_former_names(const StoredSpace& stored) {
  List* hashes = NIL;
  for_each_former_name(stored, [&](const char* name, Oid schema) {
    hashes = lappend_oid(
        hashes, GetSysCacheHashValue2(RELNAMENSP, CStringGetDatum(name), ObjectIdGetDatum(schema)));
  });
  return hashes;
}

void remember_table_name(Settings& settings, Oid table) {
  const char* present_name = qualified_name_of(table);
  ArrayBuildState* names = initArrayResult(TEXTOID, CurrentMemoryContext, false);
  const auto keep = [&](std::string_view name) {
    accumArrayResult(names, text_of(name), false, TEXTOID, CurrentMemoryContext);
  };
  // A table that has a name back has undone the renames that came after it.
  bool is_undone = false;
  for_each_name(settings, [&](std::string_view name) {
    is_undone |= name == present_name;
    if (!is_undone) keep(name);
  });
  keep(present_name);
  settings.set("table_names", makeArrayResult(names, CurrentMemoryContext));
}

}  // namespace shortcode
