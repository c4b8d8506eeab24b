// What the catalogs say about the table in which a space keeps its former codes.
#pragma once

#include "pg/store/table/key.h"

namespace shortcode {

struct History {
  // Described like a space's table. Its column moved_to stands where that has its URL.
  Table table;

  Oid owner;
  UniqueKey by_moved_to;  // no index is needed for it, though one is wise
  bool is_wanted;
  bool is_readable;  // the table is there, with the right owner and columns

  // Why codes cannot be kept in it, and what to do about that. nullptr if they can.
  const char* fault;
  const char* remedy;

  [[nodiscard]] bool is_missing() const { return is_wanted && !OidIsValid(table.id); }
};

// The table that the setting history_table names for the space's table, if it exists.
Oid find_history_table(const Settings& settings, Oid table);

// It raises no error for a fault, so that the space's own rows can still be read. The history is
// filled in place, so that a change to its table is noticed once that has been found.
void inspect_history(History& history, const Table& table, const Settings& settings);

void require_sound(const History& history);

// The statement that makes the unique index which the history needs.
const char* statement_for_history_index(const History& history);

// The same code and scope, as a key of the history.
Key key_in_history(const Table& table, const Table& history, const Key& key);

}  // namespace shortcode
