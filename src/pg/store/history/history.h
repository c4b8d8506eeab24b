// The two places for former codes: a history_table, and shortcode._history.
#pragma once

#include "pg/store/read/reader.h"

namespace shortcode {

// What the catalogs say about a history_table.
struct History {
  Table table;  // described like a space's table, with a code and perhaps a scope
  Column moved_to;
  Oid owner;
  UniqueKey by_moved_to;  // usable without an index, though slow
  int restrictions;       // on the owner's code that a write runs
  bool is_wanted;
  bool has_index_on_moved_to;
  bool is_readable;  // the table is there, with the right owner and columns

  // Why the table cannot keep former codes, and what to do about that. Both are nullptr if it can.
  const char* fault;
  const char* remedy;

  [[nodiscard]] bool is_missing() const { return is_wanted && !OidIsValid(table.id); }

  // Roles need no rights on the history, because all its reads and writes go through this.
  void as_owner(FunctionRef<void()> work) const {
    as_table_owner(owner, table.schema, work, restrictions);
  }
};

// The table that the setting history_table names for the space's table, if it exists.
Oid find_history_table(const Settings& settings, Oid table);

// A fault is recorded and not raised, so that the space's own rows can still be read. `history` is
// filled in place, so that the cache notices a change to the table as soon as its id is known.
void inspect_history(History& history, const Table& table, const Settings& settings);

void require_sound(const History& history);

// The statement that makes the unique index which the history needs.
const char* statement_for_history_index(const History& history);

// Both results live in the current memory context. The history_table must be readable.
FormerCodes& former_codes_in_own_table(const Table& table, const History& history,
                                       QueryCache& queries);

// shortcode._history knows a scope by its text, so it needs a plain scope, for which equal values
// have equal text.
FormerCodes& former_codes_in_shared_table(const Table& table);
bool has_plain_scope(const Table& table);

// A scope as shortcode._history stores it.
std::string_view stored_scope_of(const Table& table, const Row& row);

}  // namespace shortcode
