#include "pg/space/stored.h"

#include "pg/settings/registry.h"
#include "pg/space/claims.h"
#include "pg/space/space.h"
#include "pg/support/own_objects.h"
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

}  // namespace shortcode
