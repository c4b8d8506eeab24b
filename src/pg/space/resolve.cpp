#include "pg/space/resolve.h"

#include "pg/store/read/probe.h"
#include "pg/store/table/partitions.h"
#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

bool could_be_stored(const Table& table, std::string_view code) {
  // A text column may hold imported codes with any characters.
  if (table.has_text_codes()) return !code.empty() && code.size() <= kMaxCodeLength;
  return !find_code_fault(code);
}

// The text is read with no length or precision, so that it is not cut or rounded into another
// scope.
Datum read_scope(Oid type, std::string_view text) {
  const Datum value = call_type_input(type, -1, text);
  if ((type == NAMEOID && text.size() >= NAMEDATALEN) || (type == CHAROID && text.size() > 1)) {
    ereport(ERROR, errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
            errmsg("scope \"%s\" is too long for type %s", excerpt(text), format_type_be(type)));
  }
  return value;
}

// Some types report junk as a syntax error, or as an object that does not exist.
bool is_junk(int sqlstate) {
  return is_fault_of_input(sqlstate) ||
         ERRCODE_TO_CATEGORY(sqlstate) == ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION ||
         sqlstate == ERRCODE_UNDEFINED_SCHEMA || sqlstate == ERRCODE_FEATURE_NOT_SUPPORTED;
}

// Whether the text is sure to be valid for the type, so that reading it needs no subtransaction.
bool cannot_be_junk(Oid type, std::string_view text) {
  if (type == TEXTOID || type == VARCHAROID) return true;
  const size_t safe_digits = type == INT8OID ? 18 : type == INT4OID ? 9 : 0;
  return text.size() <= safe_digits && is_number(text);
}

// Returns nullptr if the scope is not a valid value of its type.
const Row* try_row_in_scope(const Table& table, NullableDatum scope) {
  if (!table.scope || scope.isnull || cannot_be_junk(table.scope.type, view_of(scope.value)))
    return &row_in_scope(table, scope);
  const Row* row = nullptr;
  catch_error(is_junk, [&] { row = &row_in_scope(table, scope); });
  return row;
}

// The table and the history are read with one snapshot, so that a rename is seen in both or
// neither.
std::optional<FoundRow> find_in_snapshot(Space& space, const Key& key, bool wants_link) {
  Reader& reader = space.store.reader;
  const auto find = [&](const Key& sought) {
    return reader.find({Search::By::code, sought, Visibility::active, wants_link});
  };
  if (const auto found = find(key)) return found;
  if (reader.history == nullptr) return std::nullopt;
  const auto former = reader.history->find(key, Visibility::active);
  if (!former) return std::nullopt;
  if (space.config.history == HistoryRule::follow && !former->is_revoked &&
      former->moved_to != kNoSuccessor) {
    const Key moved_to{.code = former->moved_to, .row = key.row};
    if (const auto found = find(moved_to)) return found;
    if (reader.table.has_row_security && is_in_table(reader, moved_to))
      return FoundRow{{}, false, Status::hidden};
  }
  return FoundRow{{former->key.code, {}}, false, Status::retired};
}

}  // namespace

std::optional<FoundRow> find_exactly(Space& space, const Key& key, bool wants_link) {
  auto found = find_in_snapshot(space, key, wants_link);
  if (found && found->status != Status::retired && found->status != Status::hidden) return found;
  const History& history = space.store.history_table;
  look_again_if_snapshot_lags(space.table(), history.is_readable ? history.table.id : InvalidOid,
                              key, [&] { found = find_in_snapshot(space, key, wants_link); });
  return found;
}

bool is_mistyped(const Space& space, std::string_view typed) {
  if (!space.config.has_format) return false;
  while (const auto reading = next_reading(typed, database_encoding())) {
    CHECK_FOR_INTERRUPTS();
    typed = *reading;
  }
  CodeBuffer buffer;
  return !space.config.format.read(typed, database_encoding(), buffer);
}

const Row& row_in_scope(const Table& table, NullableDatum scope) {
  if (table.lacks_its_scope) require_unique_codes(table, false);
  if (scope.isnull) {
    // A volatile default would name a scope that does not exist, so it counts as no default.
    if (!table.scope || table.scope_default == Default::constant ||
        table.scope_default == Default::stable)
      return kEmptyRow;
    if (table.scope_may_be_null) return row_of_scope(table, kNull);
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("space \"%s\" needs a scope", table.space),
            errdetail("Its codes are unique within each \"%s\", which has no default.",
                      table.scope.name));
  }
  if (!table.scope) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a scope was given, but space \"%s\" has no scope_column", table.space));
  }
  return row_of_scope(table, present(read_scope(table.scope.type, view_of(scope.value))));
}

std::optional<FoundRow> resolve(Space& space, std::string_view typed, NullableDatum scope,
                                bool wants_link) {
  const Row* row = try_row_in_scope(space.table(), scope);
  return row == nullptr ? std::nullopt : resolve(space, typed, *row, wants_link);
}

std::optional<FoundRow> resolve(Space& space, std::string_view typed, const Row& in_scope,
                                bool wants_link) {
  const auto find = [&](std::string_view code) -> std::optional<FoundRow> {
    if (!could_be_stored(space.table(), code)) return std::nullopt;
    return find_exactly(space, {.code = code, .row = &in_scope}, wants_link);
  };
  for (std::optional reading = typed; reading; reading = next_reading(typed, database_encoding())) {
    CHECK_FOR_INTERRUPTS();
    typed = *reading;
    if (const auto found = find(typed)) return found;
  }
  if (!space.config.has_format) return std::nullopt;
  CodeBuffer buffer;
  const auto code = space.config.format.read(typed, database_encoding(), buffer);
  if (!code || space.table().is_same_code(*code, typed)) return std::nullopt;
  return find(copy_of(*code));
}

}  // namespace shortcode
