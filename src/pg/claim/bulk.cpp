#include "pg/claim/bulk.h"

#include "pg/claim/insert.h"
#include "pg/claim/loop.h"
#include "pg/claim/reuse.h"
#include "pg/claim/single.h"
#include "pg/claim/taken.h"
#include "pg/support/crypto.h"
#include "pg/support/input.h"
#include "pg/support/lock.h"
#include "pg/support/memory.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using State = Request::State;

// A chunk bounds memory, and spends one subtransaction. The larger it is, the fewer passes it
// takes over the index.
constexpr size_t kMaxChunkRows = 1U << 20U;
constexpr size_t kMaxChunkBytes = 192U << 20U;

// Below this, ON CONFLICT's extra cost is not worth a subtransaction.
constexpr size_t kRowsWorthASubtransaction = 1000;

// Neighbours in the index then share its pages. URLs already have their codes, so sorting gives
// neighbours in the input nothing in common.
void sort_and_mark_repeats(Requests requests) {
  struct Keyed {
    uint64_t key;
    Request* request;
  };
  const auto keyed = allocate<Keyed>(requests.size());
  std::ranges::transform(requests, keyed.begin(), [](Request* request) {
    return Keyed{sort_key(request->code), request};
  });
  std::ranges::sort(keyed, [](const Keyed& a, const Keyed& b) {
    if (a.key != b.key) return a.key < b.key;
    const int order = a.request->code.compare(b.request->code);
    return order != 0 ? order < 0 : a.request < b.request;
  });
  for (size_t i = 1; i < keyed.size(); ++i) {
    if (keyed[i].key == keyed[i - 1].key && keyed[i].request->code == keyed[i - 1].request->code) {
      keyed[i].request->state = State::clashed;
    }
  }
  std::ranges::transform(keyed, requests.begin(), &Keyed::request);
  pfree(keyed.data());
}

void insert_one_by_one(Space& space, const Row& row, Requests requests) {
  for (Request* request : requests) {
    CHECK_FOR_INTERRUPTS();
    if (request->state == State::proposed) claim_row(space, row, request);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): it halves
void insert_together(Space& space, const Row& row, Requests requests) {
  if (requests.size() <= 1) return insert_one_by_one(space, row, requests);
  const Table& table = space.table;
  const bool is_reusable = requests[0]->is_reusable;
  const OnConflict clause = skipping_clause(table, is_reusable);
  const bool can_skip_many =
      clause != OnConflict::raise && !table.may_rewrite_rows && !table.has_row_security;
  const bool must_skip =
      clause != OnConflict::raise && (is_reusable || subtransactions_are_scarce());

  if (!must_skip && !(can_skip_many && requests.size() < kRowsWorthASubtransaction)) {
    ErrorData* error =
        catch_unique_violation([&] { insert_rows(space, row, requests, OnConflict::raise); });
    if (error == nullptr) return;
    if (violated_index(table, *error) == Violated::other) ReThrowError(error);
    FreeErrorData(error);
    if (!can_skip_many) {
      insert_together(space, row, requests.first(requests.size() / 2));
      return insert_together(space, row, requests.subspan(requests.size() / 2));
    }
  }
  if (can_skip_many) insert_rows(space, row, requests, clause);
  insert_one_by_one(space, row, requests);
}

// Moves those that pass to the front, in order, and gives them.
template <typename Test>
Requests gather(Requests requests, Test passes) {
  size_t count = 0;
  for (Request*& request : requests) {
    if (passes(*request)) std::swap(requests[count++], request);
  }
  return requests.first(count);
}

void claim_rows(Space& space, const Row& row, Requests requests) {
  sort_and_mark_repeats(requests);
  // One taken code would undo the whole statement, so those in sight are put aside first.
  mark_taken_in_order(space, requests);
  for (const bool is_reusable : {true, false}) {
    insert_together(space, row, gather(requests, [&](const Request& request) {
                      return request.state == State::proposed && request.is_reusable == is_reusable;
                    }));
  }
}

// For each request, the first one with the same canonical URL.
Requests find_first_of_kind(std::span<Request> requests) {
  using Keyed = std::pair<Digest, Request*>;
  const auto keyed = allocate<Keyed>(requests.size());
  std::ranges::transform(requests, keyed.begin(), [](Request& request) {
    CHECK_FOR_INTERRUPTS();
    return Keyed{url_digest(request.url), &request};
  });
  std::ranges::sort(keyed);
  const Requests firsts = allocate<Request*>(requests.size());
  const Keyed* first = keyed.data();
  for (const Keyed& entry : keyed) {
    if (entry.first != first->first) first = &entry;
    firsts[entry.second - requests.data()] = first->second;
  }
  pfree(keyed.data());
  return firsts;
}

void insert_chunk(Space& space, const Row& row, std::span<std::string_view> urls,
                  LinkVisitor visit) {
  const Batch batch = make_batch(space, urls.size());
  const bool is_reusable = may_reuse(space, row);
  for (size_t i = 0; i < urls.size(); ++i) {
    batch.requests[i].url = urls[i];
    batch.requests[i].is_reusable = is_reusable;
  }
  const Requests firsts = is_reusable ? find_first_of_kind(batch.requests) : Requests{};
  const auto source_of = [&](Request& request) {
    return is_reusable ? firsts[&request - batch.requests.data()] : &request;
  };
  const Requests pending = gather(batch.pending, [&](Request& request) {
    return source_of(request) == &request && !settle_by_reuse(space, row, request);
  });
  settle(space, space.strategy->propose, pending,
         [&](Requests proposed) { claim_rows(space, row, proposed); });
  for (Request& request : batch.requests) visit(request.url, source_of(request)->code);
}

void check_urls(const Space& space, ArrayType* urls) {
  size_t element = 0;
  for_each_text(urls, [&](std::optional<std::string_view> typed) {
    ++element;
    if (!typed) {
      ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
              errmsg("URL in element %zu is null", element));
    }
    check_url(*typed, space.schemes, element);
  });
}

}  // namespace

void insert_many(Space& space, const Row& row, ArrayType* urls, LinkVisitor visit) {
  const size_t total = count_elements(urls);
  if (total == 0) return;
  check_urls(space, urls);

  // Each of two such transactions could hold a code that the other wants, so they take turns.
  Lock(Lock::Purpose::bulk_turn, space.table.id).acquire();

  const auto chunk = allocate<std::string_view>(std::min(total, kMaxChunkRows));
  size_t rows = 0;
  size_t bytes = 0;
  const auto flush = [&] {
    with_scratch_memory([&] { insert_chunk(space, row, chunk.first(rows), visit); });
    rows = 0;
    bytes = 0;
  };
  const Encoding encoding = database_encoding();
  for_each_text(urls, [&](std::optional<std::string_view> typed) {
    chunk[rows] = trim_space(typed.value_or(""), encoding);
    bytes += chunk[rows++].size() + sizeof(Request) + space.growth.max_length;
    if (rows == chunk.size() || bytes >= kMaxChunkBytes) flush();
  });
  if (rows > 0) flush();
}

}  // namespace shortcode
