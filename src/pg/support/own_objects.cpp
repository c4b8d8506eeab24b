#include "pg/support/own_objects.h"

#include "pg/support/index_scan.h"

namespace shortcode {
namespace {

constexpr const char* kSchema = "shortcode";

Oid expect_found(Oid object, const char* name) {
  if (!OidIsValid(object)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("%s.%s is missing", kSchema, name),
            errhint("The objects of the shortcode extension must keep their names."));
  }
  return object;
}

bool runs_no_user_code(Relation index) {
  return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indimmediate &&
         !index->rd_index->indisexclusion &&
         heap_attisnull(index->rd_indextuple, Anum_pg_index_indexprs, nullptr) &&
         !is_partial(index);
}

bool is_keyed_by(Relation index, std::span<const AttrNumber> columns) {
  const auto is_bytewise = [](Oid collation) {
    return collation == C_COLLATION_OID || !OidIsValid(collation);
  };
  return index->rd_index->indisvalid && std::ranges::equal(key_columns_of(index), columns) &&
         std::ranges::all_of(std::span(index->rd_indcollation, columns.size()), is_bytewise);
}

}  // namespace

Oid own_relation(const char* name) {
  return expect_found(get_relname_relid(name, get_namespace_oid(kSchema, true)), name);
}

Oid own_function(const char* name, Oid argument_type) {
  const oidvector* arguments = buildoidvector(&argument_type, OidIsValid(argument_type) ? 1 : 0);
  return expect_found(GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                                      PointerGetDatum(arguments),
                                      ObjectIdGetDatum(get_namespace_oid(kSchema, true))),
                      name);
}

bool is_own_function(Oid function, std::string_view name) {
  const auto about = catalog_row<FormData_pg_proc>(PROCOID, function);
  return NameStr(about.proname) == name && about.pronamespace == get_namespace_oid(kSchema, true);
}

// The type may be in any schema, but its input function is in ours.
Oid shortcode_type() {
  return get_func_rettype(own_function("_in", CSTRINGOID));
}

Relation open_own_table(const char* name, LOCKMODE mode) {
  Relation table = relation_open(own_relation(name), mode);
  if (table->rd_rel->relkind != RELKIND_RELATION || !is_heap(table)) report_damaged(table);
  return table;
}

void require_own_column(Relation table, int position, Oid type) {
  if (position >= table->rd_att->natts) report_damaged(table);
  const FormData_pg_attribute* column = TupleDescAttr(table->rd_att, position);
  if (!IsBinaryCoercible(column->atttypid, type) || column->attgenerated != '\0')
    report_damaged(table);
}

Oid own_index(Relation table, std::span<const AttrNumber> columns) {
  Oid found = InvalidOid;
  for_each_index(table, [&](Relation index) {
    if (!runs_no_user_code(index)) report_damaged(table);
    if (is_keyed_by(index, columns)) found = RelationGetRelid(index);
  });
  if (!OidIsValid(found)) report_damaged(table);
  return found;
}

void report_damaged(Relation table) {
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("table %s.%s has been altered", kSchema, RelationGetRelationName(table)),
          errdetail("It is internal to the shortcode extension."),
          errhint("Undo the change to its columns, indexes or rows."));
}

}  // namespace shortcode
