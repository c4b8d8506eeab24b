// What the catalogs say about a space's table.
#pragma once

#include "core/code.h"
#include "pg/settings/settings.h"
#include "pg/store/table/citus.h"
#include "pg/store/table/column.h"

namespace shortcode {

// One column of a unique index.
struct KeyPart {
  enum class Role : uint8_t {
    code,
    digest,  // of the URL
    tenant,  // the scope, or a further column of the reuse index; the row gives its value
  };

  Role role;
  Column column;
  Oid equality;  // the operator
  Oid collation;
  Oid lowering;  // if the index is on lower(code), the collation of that call
  FmgrInfo equals;
};

struct UniqueKey {
  Oid index = InvalidOid;
  std::span<KeyPart> parts;  // in the index's order
  List* condition = NIL;     // of a partial index; a row that fails it does not hold its code

  [[nodiscard]] bool is_indexed() const { return OidIsValid(index); }
  // The key must have a part with that role.
  [[nodiscard]] KeyPart& part_for(KeyPart::Role role) const {
    return *std::ranges::find(parts, role, &KeyPart::role);
  }
};

// What a live row has in one column.
struct Requirement {
  Column column;
  std::span<const NullableDatum> values;  // any of these, of the column's type under any domain
  Oid equality;                           // the operator, unless NULL is the only value
  bool is_found;                          // by the column's name, and not from live_when
};

struct Table {
  const char* space;
  Oid id;
  Oid schema;
  const char* name;                 // qualified and quoted
  const char* read_name;            // with ONLY, since a unique index ignores inheritance children
  std::span<const Oid> partitions;  // at every level, sorted
  List* domain_hashes;           // the syscache hashes of the columns' domains, to notice changes
  Bitmapset* generated_columns;  // an INSERT refuses a value for one of these
  Distribution citus;

  Column code;  // its type is shortcode or text
  Column url;
  Column expiry;
  Column start;
  Column reusable;
  Column scope;
  Column prefix;  // the format's {column}
  std::span<const Requirement> live_when;
  pg_tz* time_zone;

  // A setting that says which rows are live, if it names a column that the table lacks.
  std::optional<Setting> unmet_setting;
  const char* missing_column;
  bool index_misses_live_rows;

  // The code comes first, and then the columns that say where a link leads and whether it is live.
  std::span<const Column> link_columns;

  bool heeds_case;
  bool is_lowered;  // a plain column that ignores case by an index on lower(code)
  Oid lowering;     // the collation that the index's lower(code) must have, or InvalidOid for any
  bool scope_may_be_null;
  Default scope_default;
  NullableDatum constant_scope;
  bool lacks_its_scope;  // a unique index suggests a scope, but the settings name none

  // Both keys have their parts even if only the partitions have the index.
  UniqueKey code_key;
  UniqueKey reuse_key;  // with no parts if there is none

  bool is_built_in;
  bool is_partitioned;
  bool has_foreign_parts;
  bool is_remote;  // rows may live on other servers, so no local index has them all
  bool has_row_security;
  bool reusable_defaults_to_false;

  // Whether the code column is text or varchar, and not of type shortcode.
  [[nodiscard]] bool has_text_codes() const { return code.type == TEXTOID; }

  // An order in which the codes that the column treats as equal are adjacent.
  [[nodiscard]] bool precedes(std::string_view a, std::string_view b) const {
    return heeds_case ? a < b : compare_codes(a, b) < 0;
  }

  [[nodiscard]] bool is_same_code(std::string_view a, std::string_view b) const {
    return heeds_case ? a == b : compare_codes(a, b) == 0;
  }

  [[nodiscard]] bool has_same_roles(const Table& other) const {
    return id == other.id && code.number == other.code.number && url.number == other.url.number &&
           scope.number == other.scope.number && prefix.number == other.prefix.number;
  }

  [[nodiscard]] bool has_part(Oid relation) const {
    return relation == id || std::ranges::binary_search(partitions, relation);
  }
};

// The table must be locked. A missing column or index is recorded and not refused. Only faults in
// the code, the scope and the values of live_when raise errors, because no answer would be right
// without them. `table` is filled in place, so that the cache notices a change to a partition or
// domain as soon as it is listed.
void inspect_table(Table& table, CodeColumn code_column, const Settings& settings);

}  // namespace shortcode
