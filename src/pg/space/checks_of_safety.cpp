// Whether a space that works could still give a wrong answer, or give its secrets away.
#include "pg/space/checks.h"
#include "pg/space/defaults.h"
#include "pg/space/protection.h"
#include "pg/store/table/liveness.h"
#include "pg/support/json.h"
#include "pg/support/own_objects.h"

namespace shortcode {

// For a space from before these were the defaults, until its owner has said yes or no.
void check_protection(const Space& space, ProblemVisitor visit) {
  const Settings& settings = space.config.settings;
  const bool lacks_guard =
      !space.config.guard && !settings.is_set("guard_given") && gets_guard_by_default(space);
  const bool lacks_history =
      !space.config.has_history() && !settings.is_set("history") && gets_history_by_default(space);
  if (!lacks_guard && !lacks_history) return;
  const auto list = [&](const char* for_guard, const char* between, const char* for_history) {
    return psprintf("%s%s%s", lacks_guard ? for_guard : "",
                    lacks_guard && lacks_history ? between : "", lacks_history ? for_history : "");
  };
  visit({"unprotected",
         psprintf("%s. To leave it so, give shortcode.define_space %s.",
                  list("your own INSERTs and UPDATEs are not checked", ", and ",
                       "a deleted code can come to lead to another row"),
                  list("\"guard\": false", " and ", "\"history\": \"none\"")),
         call_on(space, "define_space",
                 psprintf(", '{%s}'", list("\"guard\": true", ", ", "\"history\": \"retire\"")))});
}

// For a space from before columns were found by their names.
void check_unheeded_columns(const Space& space, ProblemVisitor visit) {
  const Table& table = space.table();
  const Settings& settings = space.config.settings;
  StringInfo columns = makeStringInfo();
  StringInfo yes = makeStringInfo();
  StringInfo no = makeStringInfo();
  const auto append = [](StringInfo list, const char* item) {
    appendStringInfo(list, "%s%s", list->len == 0 ? "" : ", ", item);
  };
  const auto propose = [&](Setting setting, const char* json) {
    append(yes, psprintf("\"%s\": %s", setting.name(), json));
    const bool has_rules = settings.is_set(setting) && !table.live_when.empty();
    append(no, psprintf("\"%s\": %s", setting.name(),
                        has_rules ? call_type_output(JSONBOID, settings[setting]).data() : "null"));
  };
  if (!settings.is_set("finds_flags")) {
    StringInfo rules = makeStringInfo();
    for_each_usual_flag(table, [&](const Requirement& usual) {
      if (has_rule_for(table, usual.column)) return;
      append(columns, usual.column.quoted());
      const NullableDatum live = usual.values[0];
      const char* value = DatumGetBool(live.value) ? "[true, null]" : "[false, null]";
      append(rules,
             psprintf("%s: %s", json_string_of(usual.column.name), live.isnull ? "null" : value));
    });
    if (rules->len > 0 && table.live_when.empty()) {
      propose("live_when", "{}");
    } else if (rules->len > 0) {
      const Datum added = call_type_input(JSONBOID, -1, psprintf("{%s}", rules->data));
      const Datum all = DirectFunctionCall2(jsonb_concat, settings["live_when"], added);
      propose("live_when", call_type_output(JSONBOID, all).data());
    }
  }
  for (const auto& [setting, meaning, used] :
       {std::tuple(Setting("expires_column"), Meaning::expiry, table.expiry),
        {Setting("starts_column"), Meaning::start, table.start}}) {
    const Column usual =
        used || settings.is_set(setting) ? Column{} : find_usual_time(table, meaning);
    if (!usual) continue;
    append(columns, usual.quoted());
    propose(setting, json_string_of(usual.name));
  }
  if (columns->len == 0) return;
  visit({"unprotected",
         psprintf("lookups call a row live whatever it has in %s. To leave it so, give "
                  "shortcode.define_space %s.",
                  columns->data, no->data),
         call_on(space, "define_space",
                 psprintf(", %s", quote_literal_cstr(psprintf("{%s}", yes->data))))});
}

// The fix is left to the message, because the tables are not the space's owner's.
void check_secrets(const Space& space, ProblemVisitor visit) {
  const bool has_pool = space.strategy().refill != nullptr;
  if (!has_pool && std::ranges::count(space.strategy().frozen_settings, Setting("key")) == 0)
    return;
  const char* table = has_pool ? "_pool" : "_settings";
  const std::array<Parameter, 3> parameters = {
      Parameter{OIDOID, present(ObjectIdGetDatum(own_relation(table)))},
      Parameter{TEXTOID, present(text_of(has_pool ? "code" : "key"))},
      Parameter{OIDOID, present(ObjectIdGetDatum(owner_of(space.table().id)))}};
  const char* readers = R"(
    SELECT string_agg(reader, ', ' ORDER BY reader) FROM (
      SELECT coalesce('role ' || nullif(grantee, 0)::regrole, 'PUBLIC')
      FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attname = $2,
           aclexplode(relacl || attacl)
      WHERE pg_class.oid = $1 AND privilege_type = 'SELECT' AND grantee <> $3
        AND CASE grantee WHEN 0 THEN true ELSE NOT pg_has_role(grantee, relowner, 'USAGE') END
      UNION
      SELECT 'publication ' || quote_ident(pubname) FROM pg_publication_tables
      WHERE schemaname = 'shortcode' AND tablename = (SELECT relname FROM pg_class WHERE oid = $1)
        AND $2 = ANY (attnames)
    ) AS readers (reader) HAVING count(*) > 0)";
  run_query(readers, parameters, [&](auto row) {
    visit({"secrets_exposed",
           psprintf("%s can be read from shortcode.%s by %s. Revoke that right, or leave the table "
                    "out of the publication.",
                    has_pool ? "the codes of the pool" : "the key", table,
                    TextDatumGetCString(row[0].value))});
  });
}

void check_time_zone(const Space& space, ProblemVisitor visit) {
  const Column column = find_time_in_doubt(space);
  if (!column) return;
  const Table& table = space.table();
  visit({"time_without_zone",
         psprintf(
             "column \"%s\" of table %s has no time zone, and is read in %s, though most ORMs "
             "write it in UTC. Say which zone it is in, as in: %s",
             column.name, table.name,
             pg_get_timezone_name(table.time_zone != nullptr ? table.time_zone : session_timezone),
             call_on(space, "define_space", ", '{\"time_zone\": \"UTC\"}'"))});
}

}  // namespace shortcode
