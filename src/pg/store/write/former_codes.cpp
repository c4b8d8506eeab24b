#include "pg/store/write/former_codes.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

// retired_at is reset, because a cooling-off period starts when a code stops leading anywhere.
constexpr const char* kLeadNowhere = "moved_to = NULL, retired_at = pg_catalog.now()";

}  // namespace

Parameter FormerCodes::parameter_for(std::string_view code) const {
  return {history_.table.url.type, code == kNoSuccessor ? kNull : present(text_of(code))};
}

// Uses the latest snapshot, because other transactions may have written to the history since ours
// was taken.
void FormerCodes::run(const char* sql, std::span<const Parameter> parameters) {
  history_.as_owner([&] { queries_.look_up(sql, parameters, Visibility::latest, [](auto) {}); });
}

void FormerCodes::add(const Key& key, std::string_view moved_to) {
  const Table& history = history_.table;
  const std::array<Parameter, 3> parameters = {
      Parameter{history.code.type, present(text_of(key.code))}, parameter_for(moved_to),
      Parameter{table_.scope.type,
                table_.scope ? value_in_row(table_, *key.row, table_.scope) : kNull}};
  run(psprintf("INSERT INTO %s (code, moved_to, retired_at%s) VALUES ($1, $2, pg_catalog.now()%s)",
               history.name, history.scope ? psprintf(", %s", history.scope.quoted()) : "",
               history.scope ? ", $3" : ""),
      std::span(parameters).first(history.scope ? 3 : 2));
}

void FormerCodes::redirect(const Key& key, std::string_view moved_to) {
  const Table& history = history_.table;
  const auto parameters = allocate<Parameter>(history_.by_moved_to.parts.size() + 1);
  const char* condition = write_condition(history, history_.by_moved_to,
                                          key_in_history(table_, history, key), parameters);
  parameters.back() = parameter_for(moved_to);
  const char* change =
      moved_to == kNoSuccessor ? kLeadNowhere : psprintf("moved_to = $%zu", parameters.size());
  run(psprintf("UPDATE %s SET %s WHERE %s", history.read_name, change, condition), parameters);
}

void FormerCodes::remove(const Key& key, std::string_view moved_to) {
  const Table& history = history_.table;
  const auto parameters = allocate<Parameter>(history.code_key.parts.size() + 1);
  const char* condition =
      write_condition(history, history.code_key, key_in_history(table_, history, key), parameters);
  parameters.back() = parameter_for(moved_to);
  run(psprintf("DELETE FROM %s WHERE %s AND %s", history.read_name, condition,
               write_equality(history, history_.by_moved_to.parts.back(),
                              psprintf("$%zu", parameters.size()))),
      parameters);
}

void FormerCodes::forget_successor(const Key& key) {
  const Table& history = history_.table;
  const auto parameters = allocate<Parameter>(history.code_key.parts.size());
  const char* condition =
      write_condition(history, history.code_key, key_in_history(table_, history, key), parameters);
  run(psprintf("UPDATE %s SET %s WHERE %s", history.read_name, kLeadNowhere, condition),
      parameters);
}

void FormerCodes::forget_successors() {
  run(psprintf("UPDATE %s SET %s WHERE moved_to IS NOT NULL", history_.table.read_name,
               kLeadNowhere),
      {});
}

}  // namespace shortcode
