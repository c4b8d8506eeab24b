#include "pg/store/table/key.h"

#include "pg/support/crypto.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using Role = KeyPart::Role;

// Adds COLLATE only if the collation differs, because postgres_fdw sends no condition with one to a
// shard.
const char* collated(const char* expression, Oid collation, Oid inherent) {
  if (collation == inherent) return expression;
  const ObjectAddress address{CollationRelationId, collation, 0};
  return psprintf("(%s COLLATE %s)", expression, getObjectIdentity(&address, false));
}

const char* qualified_operator(Oid id) {
  const auto entry = catalog_row<FormData_pg_operator>(OPEROID, id);
  return psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(entry.oprnamespace)),
                  NameStr(entry.oprname));
}

bool comes_first(const Table& table, const Item& a, const Item& b) {
  int order = compare_codes(a.code, b.code);
  if (order == 0 && table.heeds_case) order = a.code.compare(b.code);
  if (order != 0) return order < 0;
  // Rows in the same scope become neighbours.
  return std::pair(hash_of_scope(table, *a.row), &a) < std::pair(hash_of_scope(table, *b.row), &b);
}

// Returns the size of the prefix that all the codes share. The sort keys skip it, because a
// format's fixed text would make them all equal and leave the work to slow comparisons.
size_t shared_prefix_size(Items items) {
  std::string_view prefix = items[0]->code;
  for (size_t i = 1; i < items.size() && !prefix.empty(); ++i)
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, items[i]->code).in1};
  return prefix.size();
}

}  // namespace

const Row& row_of_scope(const Table& table, NullableDatum scope) {
  return table.scope ? row_of({table.scope.number, table.scope.type}, scope) : kEmptyRow;
}

bool have_same_scope(const Table& table, const Row& a, const Row& b) {
  if (!table.scope || &a == &b) return true;
  if (!a.value_of(table.scope.number) && !b.value_of(table.scope.number)) return true;
  const NullableDatum first = value_in_row(table, a, table.scope);
  const NullableDatum second = value_in_row(table, b, table.scope);
  if (first.isnull || second.isnull) return first.isnull && second.isnull;
  KeyPart& part = table.code_key.part_for(Role::tenant);
  return DatumGetBool(FunctionCall2Coll(&part.equals, part.collation, first.value, second.value));
}

uint32_t hash_of_scope(const Table& table, const Row& row) {
  const NullableDatum by_default =
      table.scope_default == Default::constant ? table.constant_scope : kNull;
  const NullableDatum scope = row.value_of(table.scope.number).value_or(by_default);
  if (scope.isnull) return 0;
  TypeCacheEntry* type = lookup_type_cache(table.scope.type, TYPECACHE_HASH_PROC_FINFO);
  if (!OidIsValid(type->hash_proc))
    return datum_image_hash(scope.value, type->typbyval, type->typlen);
  return DatumGetUInt32(FunctionCall1Coll(
      &type->hash_proc_finfo, table.code_key.part_for(Role::tenant).collation, scope.value));
}

void for_each_scope(const Table& table, Items items, FunctionRef<void(Items)> visit) {
  for_each_group(
      items, [&](const Item& item) { return hash_of_scope(table, *item.row); },
      [&](const Item& a, const Item& b) { return have_same_scope(table, *a.row, *b.row); }, visit);
}

NullableDatum value_in_row(const Table& table, const Row& row, const Column& column) {
  const auto given = row.value_of(column.number);
  if (given) return *given;
  const bool is_constant =
      column.number == table.scope.number && table.scope_default == Default::constant;
  return is_constant ? table.constant_scope : evaluate_default(table.id, column);
}

const Row& with_value_for(const Table& table, const Row& row, const Column& column) {
  return row.value_of(column.number)
             ? row
             : row_with(row, column.field, value_in_row(table, row, column));
}

NullableDatum value_of(const Table& table, const KeyPart& part, const Key& key) {
  if (part.role == Role::tenant) return value_in_row(table, *key.row, part.column);
  if (part.role == Role::digest) return present(bytea_of(url_digest(key.url)));
  const Datum code = text_of(key.code);
  return present(OidIsValid(part.lowering) ? DirectFunctionCall1Coll(lower, part.lowering, code)
                                           : code);
}

void seek_key(IndexScan& scan, const Table& table, const UniqueKey& unique, const Key& key) {
  std::array<ScanKeyData, INDEX_MAX_KEYS> scan_keys;
  for (size_t i = 0; i < unique.parts.size(); ++i) {
    KeyPart& part = unique.parts[i];
    const NullableDatum value = value_of(table, part, key);
    ScanKeyEntryInitializeWithInfo(&scan_keys[i], value.isnull ? SK_ISNULL | SK_SEARCHNULL : 0,
                                   static_cast<AttrNumber>(i + 1), BTEqualStrategyNumber,
                                   InvalidOid, part.collation, &part.equals, value.value);
  }
  scan.seek(std::span(scan_keys).first(unique.parts.size()));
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
                     value.isnull ? psprintf("%s IS NULL", write_operand(table, part))
                                  : write_equality(table, part, psprintf("$%zu", i + 1)));
  }
  if (unique.condition != NIL) appendStringInfo(&sql, " AND %s", write_held_condition(table));
  return sql.data;
}

const char* write_held_condition(const Table& table) {
  // The text depends on the current search_path, so it cannot be cached.
  Expr* condition = make_ands_explicit(table.code_key.condition);
  return deparse_expression(reinterpret_cast<Node*>(condition),
                            deparse_context_for(get_rel_name(table.id), table.id), false, false);
}

const char* write_operand(const Table& table, const KeyPart& part) {
  const char* column = part.column.quoted();
  if (part.role == Role::digest)
    return psprintf("shortcode.url_digest(%s::pg_catalog.text)", column);
  if (!OidIsValid(part.lowering)) return column;
  return psprintf("pg_catalog.lower(%s)", collated(column, part.lowering, table.code.collation));
}

const char* write_equality(const Table& table, const KeyPart& part, const char* value) {
  const char* operand = write_operand(table, part);
  if (OidIsValid(part.lowering)) {
    operand = collated(operand, part.collation, part.lowering);
  } else if (part.column.is_domain && part.role != Role::digest) {
    // Without the cast, an operator that someone defined for the domain would be chosen over the
    // index's.
    operand = psprintf("%s::%s", operand, qualified_type_name(part.column.type));
  }
  return psprintf("%s %s %s", operand, qualified_operator(part.equality), value);
}

void sort_and_mark_repeats(const Table& table, Items items) {
  struct Keyed {
    uint64_t key;
    Item* item;
  };
  const auto keyed = allocate<Keyed>(items.size());
  const size_t shared = items.empty() ? 0 : shared_prefix_size(items);
  std::ranges::transform(items, keyed.begin(), [&](Item* item) {
    return Keyed{sort_key(item->code.substr(shared)), item};
  });
  std::ranges::sort(keyed, [&](const Keyed& a, const Keyed& b) {
    if (a.key != b.key) return a.key < b.key;
    CHECK_FOR_INTERRUPTS();
    return comes_first(table, *a.item, *b.item);
  });
  for (size_t i = 1; i < keyed.size(); ++i) {
    if (keyed[i].key != keyed[i - 1].key) continue;
    const Item& earlier = *keyed[i - 1].item;
    Item& item = *keyed[i].item;
    if (table.is_same_code(earlier.code, item.code) &&
        have_same_scope(table, *earlier.row, *item.row)) {
      item.state = Item::State::clashed;
    }
  }
  std::ranges::transform(keyed, items.begin(), &Keyed::item);
  pfree(keyed.data());
}

}  // namespace shortcode
