// What the catalogs say about a space's table.
#pragma once

#include "pg/postgres.h"

namespace shortcode {

struct CodeColumn {
  Oid table;
  AttrNumber number;

  bool operator==(const CodeColumn&) const = default;
};

// The column that owns a space's sequence. Nothing once the table or column has been dropped.
std::optional<CodeColumn> find_code_column(Oid sequence);

// The longest code that the column takes.
int length_limit_of(CodeColumn column);

struct Column {
  AttrNumber number = InvalidAttrNumber;
  const char* name = nullptr;
  Oid type = InvalidOid;  // under any domain

  explicit operator bool() const { return number != InvalidAttrNumber; }
  [[nodiscard]] const char* quoted() const { return quote_identifier(name); }
};

// No column if there is none of that name.
Column find_column(Oid table, const char* name);

bool mentions_column(void* expression, AttrNumber column);

// A column of the reuse index beside the URL's digest.
struct Tenant {
  Column column;
  Oid equality;
};

struct Table {
  Oid id;
  Oid schema;
  TransactionId altered_by;
  const char* name;       // qualified and quoted
  const char* read_name;  // the same, leaving out inheritance children as a unique index does

  Column code;
  Column url;
  Column expiry;
  Column reusable;

  const char* code_equality;  // the operator, with its schema
  FmgrInfo* code_equals;
  Oid code_collation;
  bool heeds_case;

  Oid code_index;
  Oid reuse_index;
  std::span<Tenant> tenants;

  bool is_built_in;
  bool is_partitioned;
  bool has_foreign_parts;
  bool is_remote;         // rows may live on other servers, so no local index has them all
  bool is_plain;          // an index scan reads just what a query would
  bool may_rewrite_rows;  // so only RETURNING can say what was stored
  bool has_row_security;
  bool takes_on_conflict;
  bool has_deferrable_index;

  // Whether the caller would get the same from an index scan as from a query.
  [[nodiscard]] bool may_read_by_index() const;

  // "code = operand", for a query and for a scan of the code's index.
  [[nodiscard]] const char* code_condition(const char* operand) const;
  [[nodiscard]] ScanKeyData code_key(Datum operand) const;
};

// The table is locked. What is missing is noted, not refused; only the code's type must be right.
Table inspect_table(CodeColumn code_column, const char* url_column);

// The unique index that can decide on the column's codes, if there is one.
Oid find_code_index(Relation table, AttrNumber column);

}  // namespace shortcode
