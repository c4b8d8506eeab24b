// The tables, sequences and indexes that a space needs, made as the caller.
#pragma once

#include "pg/settings/settings.h"
#include "pg/store/history/history.h"

namespace shortcode {

// An ordinary links table.
Oid make_table(const Settings& settings, const RangeVar* place);

// An ordinary sequence that the column owns, so that it follows renames, dumps and drops.
Oid make_sequence(const Settings& settings, CodeColumn column);

// Makes the column own the sequence, in its table's schema.
void attach_sequence(Oid sequence, CodeColumn column);

void make_history_table(const Table& table, const History& history);

// Adds the scope's column if it is missing, and drops the keys that do not have it.
void add_scope_to_history_table(const Table& table, const History& history);

// Without one, a published table refuses every UPDATE and DELETE.
bool lacks_replica_identity(const History& history);
void give_replica_identity(const History& history);

// Makes the indexes that the history lacks. The history must be readable.
void make_history_indexes(const History& history);

}  // namespace shortcode
