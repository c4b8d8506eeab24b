#include "pg/claim/taken.h"

#include "pg/space/partitions.h"
#include "pg/support/index_scan.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

extern "C" {
#include <storage/bufmgr.h>
}

namespace shortcode {
namespace {

void probe_index(const Table& table, Relation relation, Oid index, Requests requests) {
  SnapshotData dirty;
  InitDirtySnapshot(dirty);
  ScanKeyData key = table.code_key(0);
  IndexScan scan(relation, index, &dirty, 1);
  for (size_t i = 0; i < requests.size(); ++i) {
    prefetch_ahead(requests, i);
    Request* request = requests[i];
    const CodeDatum code(request->code);
    key.sk_argument = code.get();
    scan.seek({&key, 1});
    if (scan.next()) request->state = Request::State::clashed;
  }
  scan.end();
}

// Walks the index beside the requests, and gives those whose codes it has an entry for. Where they
// are close together that beats a descent for each.
Requests find_in_index(const Table& table, Relation relation, Requests requests) {
  IndexScan scan(relation, table.code_index, SnapshotAny, 0);
  scan.want_keys();
  scan.seek({});
  const Requests found = allocate<Request*>(requests.size());
  size_t count = 0;
  std::optional<Datum> key = scan.next_key();
  for (size_t i = 0; key && i < requests.size(); ++i) {
    prefetch_ahead(requests, i);
    int order = 0;
    while (key && (order = compare_codes(view_of(*key), requests[i]->code)) < 0)
      key = scan.next_key();
    if (key && order == 0) found[count++] = requests[i];
  }
  scan.end();
  return found.first(count);
}

bool is_worth_walking(const Table& table, size_t requests) {
  constexpr size_t kRequestsPerPage = 16;
  if (table.is_remote || table.is_partitioned || table.code.type == TEXTOID) return false;
  Relation index = index_open(table.code_index, AccessShareLock);
  const bool is_ascending = index->rd_indoption[0] == 0;
  const size_t pages = RelationGetNumberOfBlocks(index);
  index_close(index, AccessShareLock);
  return is_ascending && requests >= pages * kRequestsPerPage;
}

void probe_partitions(const Table& table, Request* request) {
  for_each_home(table.id, CodeDatum(request->code).get(), [&](Relation part) {
    const Oid index = find_code_index(part, get_attnum(RelationGetRelid(part), table.code.name));
    if (OidIsValid(index)) probe_index(table, part, index, {&request, 1});
  });
}

bool query_one(Space& space, std::string_view code) {
  const Table& table = space.table;
  KeptQuery& query = kept_query(space, QuerySlot::one_taken, [&] {
    return psprintf("SELECT %s FROM %s WHERE %s", table.code.quoted(), table.read_name,
                    table.code_condition("$1"));
  });
  const CodeDatum datum(code);
  const Parameter parameter{table.code.type, {datum.get(), false}};
  return query.run({&parameter, 1}, Visibility::transaction, [](auto) {}) > 0;
}

void query_many(Space& space, Requests requests) {
  const Table& table = space.table;
  KeptQuery& query = kept_query(space, QuerySlot::many_taken, [&] {
    return psprintf("SELECT %s FROM %s WHERE %s", table.code.quoted(), table.read_name,
                    table.code_condition("ANY ($1)"));
  });
  const auto codes = allocate<std::string_view>(requests.size());
  std::ranges::transform(requests, codes.begin(), &Request::code);
  const Parameter parameter{get_array_type(table.code.type),
                            {text_array_of(codes, table.code.type), false}};

  size_t found = 0;
  query.run({&parameter, 1}, Visibility::transaction, [&](std::optional<std::string_view> code) {
    if (code && found < codes.size()) codes[found++] = copy_of(*code);
  });
  const auto precedes = [&](std::string_view a, std::string_view b) {
    return table.heeds_case ? a < b : compare_codes(a, b) < 0;
  };
  std::ranges::sort(codes.first(found), precedes);
  for (Request* request : requests) {
    if (std::ranges::binary_search(codes.first(found), request->code, precedes)) {
      request->state = Request::State::clashed;
    }
  }
}

}  // namespace

bool is_taken(Space& space, std::string_view code) {
  Request request{};
  request.code = code;
  Request* pointer = &request;
  mark_taken(space, {&pointer, 1});
  return request.state == Request::State::clashed;
}

void mark_taken(Space& space, Requests requests) {
  const Table& table = space.table;
  if (table.is_remote && requests.size() == 1) {
    if (query_one(space, requests[0]->code)) requests[0]->state = Request::State::clashed;
  } else if (table.is_remote) {
    query_many(space, requests);
  } else if (table.is_partitioned) {
    for (Request* request : requests) probe_partitions(table, request);
  } else {
    Relation relation = table_open(table.id, NoLock);
    probe_index(table, relation, table.code_index, requests);
    table_close(relation, NoLock);
  }
}

void mark_taken_in_order(Space& space, Requests requests) {
  if (is_worth_walking(space.table, requests.size())) {
    Relation relation = table_open(space.table.id, NoLock);
    requests = find_in_index(space.table, relation, requests);
    table_close(relation, NoLock);
  }
  mark_taken(space, requests);
}

}  // namespace shortcode
