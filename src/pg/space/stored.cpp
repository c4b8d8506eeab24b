#include "pg/space/stored.h"

#include "pg/settings/mirror.h"
#include "pg/settings/registry.h"
#include "pg/space/space.h"
#include "pg/store/table/citus.h"
#include "pg/support/own_objects.h"
#include "pg/support/query.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using Source = StoredSpace::Source;

// The scripts give the built-in table its triggers, whatever an earlier release has saved. Only
// Citus, which cannot distribute a table that has triggers, is allowed to go without them.
StoredSpace stored_space(Settings settings, CodeColumn column, Source source = Source::registry) {
  if (column.table == built_in_table() &&
      (has_citus() ? OidIsValid(get_trigger_oid(column.table, "zz_shortcode_links_guard", true))
                   : is_extension_updated())) {
    settings.set("guard", BoolGetDatum(true));
    if (!settings.is_set("history")) settings.set("history", text_of("retire"));
  }
  return {settings, column, source};
}

// InvalidOid once move_links has moved it.
Oid built_in_sequence() {
  return get_relname_relid("links_code_seq", get_rel_namespace(settings_table()));
}

std::optional<StoredSpace> find_registered(std::string_view name) {
  // If the sequence is gone, the settings are read again, because the space may just have moved to
  // another table.
  for (Oid missing = InvalidOid;; AcceptInvalidationMessages()) {
    const auto settings = find_settings(name);
    if (!settings) return std::nullopt;
    const Oid sequence = settings->sequence();
    if (const auto column = find_code_column(sequence)) return stored_space(*settings, *column);
    if (sequence == missing) return std::nullopt;
    missing = sequence;
  }
}

std::optional<StoredSpace> find_built_in() {
  Settings settings = Settings::defaults(kBuiltInSpace);
  settings.set("sequence", ObjectIdGetDatum(built_in_sequence()));
  const auto column = find_code_column(settings.sequence());
  return column ? std::optional(stored_space(settings, *column, Source::built_in)) : std::nullopt;
}

// Returns an empty name, which no space has, if the mirror is too broken to give one.
std::string_view name_claimed_by(const Mirror& mirror) {
  std::string_view name;
  catch_error(is_fault_of_space, [&] { name = mirror.name(); });
  return name;
}

bool could_have_space(Oid table) {
  const char kind = get_rel_relkind(table);
  return (kind == RELKIND_RELATION || kind == RELKIND_PARTITIONED_TABLE) &&
         get_rel_persistence(table) != RELPERSISTENCE_TEMP &&
         get_rel_namespace(table) != get_rel_namespace(own_relation("_pool"));
}

// Applies the same two conditions as define_space does: the owner's rights, and an empty
// table.
bool may_replace_built_in(Oid table) {
  const bool has_rights = has_privs_of_role(owner_of(table), owner_of(guardian_of_built_in_name()));
  if (has_rights && is_built_in_table_empty()) return true;
  ereport(WARNING, errcode(ERRCODE_WARNING),
          errmsg("space \"links\" is on shortcode.links, although table %s claims it",
                 qualified_name_of(table)),
          has_rights
              ? errdetail("shortcode.links has rows.")
              : errdetail("The table's owner lacks the rights of the owner of shortcode.links."),
          errhint("Remove the comment on the sequence of the table's code column. To use that "
                  "table, then call shortcode.define_space."));
  return false;
}

struct NameClaim {
  Mirror mirror;
  CodeColumn code_column;
};

// Returns the mirror that may stand in for a space which the registry lacks. Raises an error if two
// tables claim the name.
std::optional<NameClaim> find_claim(std::string_view name) {
  std::optional<NameClaim> found;
  for_each_mirror(name, [&](const Mirror& mirror) {
    const auto column = find_code_column(mirror.sequence);
    if (!column || !could_have_space(column->table)) return;
    if (name == kBuiltInSpace && !may_replace_built_in(column->table)) return;
    if (found) {
      ereport(
          ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("tables %s and %s both claim space \"%s\"",
                 qualified_name_of(found->code_column.table), qualified_name_of(column->table),
                 excerpt(name)),
          errhint("Remove the comment on the wrong one's sequence, %s or %s.",
                  qualified_name_of(found->mirror.sequence), qualified_name_of(mirror.sequence)));
    }
    found = {mirror, *column};
  });
  return found;
}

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

bool is_fault_of_space(int sqlstate) {
  switch (ERRCODE_TO_CATEGORY(sqlstate)) {
    case ERRCODE_TRANSACTION_ROLLBACK:
    case ERRCODE_INSUFFICIENT_RESOURCES:
    case ERRCODE_OPERATOR_INTERVENTION:
    case ERRCODE_SYSTEM_ERROR:
    case ERRCODE_INTERNAL_ERROR:
      return false;
    default:
      return sqlstate != ERRCODE_LOCK_NOT_AVAILABLE;
  }
}

// Any role can write a mirror, so a broken or contested one must not make a view fail.
std::optional<StoredSpace> find_space_quietly(std::string_view name) {
  // try_find_space refuses a Citus worker too, but the catch below would swallow its error.
  require_not_a_worker();
  if (const auto registered = find_registered(name)) return registered;
  std::optional<StoredSpace> found;
  catch_error(is_fault_of_space, [&] {
    const auto stored = try_find_space(name);
    if (stored) make<Space>(stored->settings, stored->code_column);
    found = stored;
  });
  return found;
}

Settings StoredSpace::with_place() const {
  Settings whole = settings;
  whole.set("target", ObjectIdGetDatum(code_column.table));
  whole.set("code_column", name_of(get_attname(code_column.table, code_column.number, false)));
  return whole;
}

std::optional<StoredSpace> try_find_space(std::string_view name) {
  require_not_a_worker();
  if (name.empty() || name.size() >= NAMEDATALEN) return std::nullopt;
  if (const auto registered = find_registered(name)) return registered;
  if (const auto claim = find_claim(name)) {
    // The registry is read again, because a space that was created meanwhile commits its row and
    // its mirror together.
    if (const auto registered = find_registered(name)) return registered;
    return StoredSpace{claim->mirror.read(), claim->code_column, Source::mirror};
  }
  return name == kBuiltInSpace && !find_settings(name) ? find_built_in() : find_registered(name);
}

StoredSpace find_space(std::string_view name) {
  if (const auto stored = try_find_space(name)) return *stored;
  if (find_settings(name)) {
    ereport(
        ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
        errmsg("the table of space \"%s\" no longer exists", excerpt(name)),
        errdetail("It was dropped, or its code column or that column's sequence was."),
        errhint("shortcode.define_space can use the name again, and shortcode.drop_space forgets "
                "it."));
  }
  ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
          errmsg("space \"%s\" does not exist", excerpt(name)),
          errhint("The view shortcode.spaces lists those that do."));
}

StoredSpace lock_space(std::string_view name, void (*check)(Oid table)) {
  for (;;) {
    CHECK_FOR_INTERRUPTS();
    const StoredSpace stored = find_space(name);
    check(stored.code_column.table);
    LockRelationOid(stored.code_column.table, AccessShareLock);
    if (find_code_column(stored.settings.sequence()) == stored.code_column) return stored;
  }
}

bool is_shown_to(Audience audience, CodeColumn column) {
  return caller_may(column.table, column.number, ACL_SELECT) ||
         (audience == Audience::monitors && has_privs_of_role(GetUserId(), ROLE_PG_MONITOR));
}

std::optional<StoredSpace> find_readable_space(std::string_view name, Audience audience) {
  const auto stored = find_space_quietly(name);
  return stored && is_shown_to(audience, stored->code_column) ? stored : std::nullopt;
}

void for_each_claimed_name(FunctionRef<void(std::string_view, CodeColumn)> visit) {
  const auto visit_if_there = [&](std::string_view name, Oid sequence) {
    if (const auto column = find_code_column(sequence)) visit(name, *column);
  };
  visit_if_there(kBuiltInSpace, built_in_sequence());
  for_each_settings([&](const Settings& settings) {
    visit_if_there(view_of(settings["name"]), settings.sequence());
  });
  for_each_mirror(std::nullopt, [&](const Mirror& mirror) {
    visit_if_there(name_claimed_by(mirror), mirror.sequence);
  });
}

void for_each_readable_space(FunctionRef<void(const StoredSpace&)> visit, Audience audience) {
  List* sequences = NIL;
  bool has_links = false;
  for_each_settings([&](const Settings& settings) {
    const auto column = find_code_column(settings.sequence());
    if (!column) return;
    sequences = lappend_oid(sequences, settings.sequence());
    has_links |= view_of(settings["name"]) == kBuiltInSpace;
    if (is_shown_to(audience, *column)) visit(stored_space(settings, *column));
  });

  const auto visit_unregistered = [&](std::string_view name) {
    const auto stored = find_readable_space(name, audience);
    if (!stored || list_member_oid(sequences, stored->settings.sequence())) return;
    sequences = lappend_oid(sequences, stored->settings.sequence());
    visit(*stored);
  };
  if (!has_links) visit_unregistered(kBuiltInSpace);
  for_each_mirror(std::nullopt, [&](const Mirror& mirror) {
    if (!list_member_oid(sequences, mirror.sequence)) visit_unregistered(name_claimed_by(mirror));
  });
}

Oid guardian_of_built_in_name() {
  return OidIsValid(built_in_table()) ? built_in_table() : own_relation("_settings");
}

bool is_built_in_table_empty() {
  const Oid table = built_in_table();
  if (!OidIsValid(table)) return true;
  LockRelationOid(table, AccessShareLock);
  const bool is_empty = !has_rows(table) && !distribution_of(table).is_managed;
  UnlockRelationOid(table, AccessShareLock);
  return is_empty;
}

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
