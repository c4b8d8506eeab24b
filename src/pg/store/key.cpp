#include "pg/store/key.h"

#include "pg/support/crypto.h"
#include "pg/support/text.h"

extern "C" {
#include <catalog/pg_operator.h>
}

namespace shortcode {
namespace {

using Role = KeyPart::Role;

NullableDatum value_of(const Table& table, const KeyPart& part, const Key& key) {
  if (part.role == Role::code) return present(text_of(key.code));
  if (part.role == Role::digest) return present(bytea_of(url_digest(key.url)));
  const auto given = key.row->value_of(part.column.number);
  return given ? *given : evaluate_default(table.id, part.column);
}

const char* qualified_operator(Oid id) {
  HeapTuple row = SearchSysCache1(OPEROID, ObjectIdGetDatum(id));
  if (row == nullptr) elog(ERROR, "cache lookup failed for operator %u", id);
  const auto* entry = reinterpret_cast<Form_pg_operator>(GETSTRUCT(row));
  const char* name =
      psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(entry->oprnamespace)),
               NameStr(entry->oprname));
  ReleaseSysCache(row);
  return name;
}

}  // namespace

void fill_scan_keys(const Table& table, const UniqueKey& unique, const Key& key,
                    std::span<ScanKeyData> scan_keys) {
  for (size_t i = 0; i < unique.parts.size(); ++i) {
    KeyPart& part = unique.parts[i];
    const NullableDatum value = value_of(table, part, key);
    ScanKeyEntryInitializeWithInfo(&scan_keys[i], value.isnull ? SK_ISNULL | SK_SEARCHNULL : 0,
                                   static_cast<AttrNumber>(i + 1), BTEqualStrategyNumber,
                                   InvalidOid, part.collation, &part.equals, value.value);
  }
}

const char* write_condition(const Table& table, const UniqueKey& unique, const Key& key,
                            std::span<Parameter> parameters) {
  StringInfoData sql;
  initStringInfo(&sql);
  for (size_t i = 0; i < unique.parts.size(); ++i) {
    const KeyPart& part = unique.parts[i];
    const NullableDatum value = value_of(table, part, key);
    parameters[i] = {part.role == Role::digest ? BYTEAOID : part.column.type, value};
    appendStringInfo(&sql, "%s%s", i == 0 ? "" : " AND ",
                     value.isnull ? psprintf("%s IS NULL", write_operand(part))
                                  : write_equality(part, psprintf("$%zu", i + 1)));
  }
  return sql.data;
}

const char* write_operand(const KeyPart& part) {
  if (part.role != Role::digest) return part.column.quoted();
  return psprintf("shortcode.url_digest(%s::pg_catalog.text)", part.column.quoted());
}

const char* write_equality(const KeyPart& part, const char* value) {
  return psprintf("%s %s %s", write_operand(part), qualified_operator(part.equality), value);
}

}  // namespace shortcode
