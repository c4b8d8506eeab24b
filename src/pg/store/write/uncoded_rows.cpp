#include "pg/store/write/uncoded_rows.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

// No index can serve this condition, so a statement that also names TIDs is sure to scan by TID.
const char* write_has_no_code(const Table& table) {
  return psprintf(
      "(COALESCE(pg_catalog.octet_length(uncoded.%s::pg_catalog.text), 0) OPERATOR(pg_catalog.=) "
      "0)",
      table.code.quoted());
}

const char* write_value(const Column& column) {
  return column ? psprintf("%s::%s", column.quoted(), qualified_type_name(column.type)) : "NULL";
}

// A subquery hides the array's size. The planner would otherwise choose to scan the whole table for
// each batch.
const char* write_among_tids(const char* condition, size_t parameter) {
  return psprintf("%s AND ctid OPERATOR(pg_catalog.=) ANY ((SELECT $%zu)::pg_catalog.tid[])",
                  condition, parameter);
}

const char* query_by_tids(const Table& table, const char* condition, size_t parameter) {
  return psprintf("%s AND %s", query_for_uncoded_rows(table),
                  write_among_tids(condition, parameter));
}

ItemPointerData tid_of(std::span<const NullableDatum> row) {
  return *reinterpret_cast<const ItemPointerData*>(DatumGetPointer(row[0].value));
}

bool precedes(ItemPointerData a, ItemPointerData b) {
  return ItemPointerCompare(&a, &b) < 0;
}

}  // namespace

const char* query_for_uncoded_rows(const Table& table) {
  return psprintf("SELECT ctid, %s, %s FROM %s AS uncoded WHERE %s", write_value(table.scope),
                  write_value(table.prefix), table.read_name, write_has_no_code(table));
}

bool has_no_pages(const Table& table, QueryCache& queries) {
  const Parameter id{REGCLASSOID, present(ObjectIdGetDatum(table.id))};
  const char* sql =
      "SELECT 1 FROM (SELECT $1 UNION SELECT relid FROM pg_catalog.pg_partition_tree($1)) AS parts "
      "(id) WHERE pg_catalog.pg_relation_size(id) OPERATOR(pg_catalog.>) 0 LIMIT 1";
  return queries.run(sql, {&id, 1}, [](auto) {}) == 0;
}

bool sees_coded_row(const Table& table, QueryCache& queries) {
  const char* sql = psprintf("SELECT 1 FROM %s AS uncoded WHERE NOT %s LIMIT 1", table.read_name,
                             write_has_no_code(table));
  return queries.run(sql, {}, [](auto) {}) > 0;
}

void UncodedRows::add(std::span<const NullableDatum> row) {
  // FOR UPDATE follows an updated row to its new TID, so the query can give more rows than the
  // batch has room for. A later pass fills those.
  if (size_ == items_.size()) return;
  std::array<Field, 2> fields{};
  std::array<NullableDatum, 2> values{};
  size_t count = 0;
  for (const auto& [column, value] : {std::pair(&table_.scope, row[1]), {&table_.prefix, row[2]}}) {
    if (!*column) continue;
    fields[count] = {column->number, column->type};
    values[count++] = value;
  }
  if (count > 0)
    items_[size_].row = &rows_.keep(std::span(fields).first(count), std::span(values).first(count));
  tids_[size_++] = tid_of(row);
}

void UncodedRows::for_each_partition_of(Items items, Visit visit) const {
  const auto visit_group = [&](Items group) {
    with_scratch_memory([&] {
      const auto parts = table_.code_key.parts;
      const auto scope = std::ranges::find(parts, KeyPart::Role::tenant, &KeyPart::role);
      const UniqueKey key{InvalidOid, {scope, table_.is_partitioned ? 1U : 0U}};
      const auto parameters = allocate<Parameter>(key.parts.size() + 2);
      const char* condition = write_condition(table_, key, Key::of(*group[0]), parameters);

      const auto tids = allocate<Datum>(group.size());
      for (size_t i = 0; i < group.size(); ++i)
        tids[i] = PointerGetDatum(&tids_[group[i] - items_.data()]);
      ArrayType* array = construct_array(tids.data(), static_cast<int>(tids.size()), TIDOID,
                                         sizeof(ItemPointerData), false, TYPALIGN_SHORT);
      parameters[key.parts.size()] = {TIDARRAYOID, present(PointerGetDatum(array))};
      visit(group, key.parts.empty() ? "true" : condition, parameters);
    });
  };
  if (items.empty()) return;
  if (!table_.is_partitioned) return visit_group(items);
  for_each_scope(table_, items, visit_group);
}

void UncodedRows::fetch(Cursor& cursor) {
  cursor.fetch(items_.size(), [&](auto row) { add(row); });
}

void UncodedRows::lock_listed(const UncodedRows& listed) {
  listed.for_each_partition_of(
      pointers_to(listed.items()), [&](Items, const char* condition, auto parameters) {
        const char* sql = psprintf("%s FOR UPDATE SKIP LOCKED",
                                   query_by_tids(table_, condition, parameters.size() - 1));
        queries_.run(sql, parameters.first(parameters.size() - 1), [&](auto row) { add(row); });
      });
}

void UncodedRows::lock_any(bool passes_over_locked) {
  const Parameter most{INT8OID, present(Int64GetDatum(std::ssize(items_)))};
  queries_.run(psprintf("%s LIMIT $1 FOR UPDATE %s", query_for_uncoded_rows(table_),
                        passes_over_locked ? "SKIP LOCKED" : "NOWAIT"),
               {&most, 1}, [&](auto row) { add(row); });
}

// The rows are locked, so only the triggers of this batch's earlier UPDATEs can have moved them.
// Looking before the UPDATE tells a row that has moved from one that a trigger makes it skip.
size_t UncodedRows::assign_rows_in_place(Items group, const char* condition,
                                         std::span<Parameter> parameters) {
  for (Item* item : group) item->state = Item::State::assigned;
  if (filled_ == 0) return group.size();

  const auto tids = allocate<ItemPointerData>(group.size());
  size_t count = 0;
  queries_.run(query_by_tids(table_, condition, parameters.size() - 1),
               parameters.first(parameters.size() - 1), [&](auto row) {
                 if (count < tids.size()) tids[count++] = tid_of(row);
               });
  std::ranges::sort(tids.first(count), precedes);
  for (Item* item : group) {
    if (!std::ranges::binary_search(tids.first(count), tids_[item - items_.data()], precedes))
      item->state = Item::State::refused;
  }
  return count;
}

// The UPDATE is one scan by TID, in which each row finds its code by a binary search. A join would
// start a scan for each row, and an element of a text array cannot be reached in one step.
void UncodedRows::set_codes(Items items) {
  std::ranges::sort(items, precedes, [&](const Item* item) { return tids_[item - items_.data()]; });
  for_each_partition_of(items, [&](Items group, const char* condition, auto parameters) {
    const size_t in_place = assign_rows_in_place(group, condition, parameters);
    if (in_place == 0) return;
    const auto codes = allocate<std::string_view>(group.size());
    std::ranges::transform(group, codes.begin(), &Item::code);
    parameters.back() = {TEXTARRAYOID, present(text_array_of(codes, TEXTOID))};
    const size_t tids = parameters.size() - 1;
    const char* sql = psprintf(
        "UPDATE %s AS uncoded SET %s = pg_catalog.jsonb_array_element_text((SELECT "
        "pg_catalog.to_jsonb($%zu)), "
        "pg_catalog.width_bucket(ctid, $%zu) OPERATOR(pg_catalog.-) 1)::%s WHERE %s RETURNING %s",
        table_.read_name, table_.code.quoted(), tids + 1, tids,
        qualified_type_name(table_.code.type), write_among_tids(condition, tids),
        write_has_no_code(table_));
    size_t coded = 0;
    queries_.run(sql, parameters, [&](auto row) { coded += DatumGetBool(row[0].value) ? 0 : 1; });
    filled_ += coded;
    if (coded == in_place) return;
    ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
            errmsg("a trigger or rule on table %s discarded a new code", table_.name),
            errhint("Disable it for the backfill, or let it pass a row whose code was missing."));
  });
}

}  // namespace shortcode
