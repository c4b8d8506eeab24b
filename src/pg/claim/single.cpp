#include "pg/claim/single.h"

#include "pg/claim/insert.h"
#include "pg/claim/loop.h"
#include "pg/claim/reuse.h"
#include "pg/claim/taken.h"
#include "pg/space/pool.h"
#include "pg/support/input.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using State = Request::State;

// Leaves the request proposed if its candidate deserves another try.
void judge_violation(Space& space, const Row& row, Request& request, ErrorData* error) {
  const Violated violated = violated_index(space.table, *error);
  if (violated == Violated::other) ReThrowError(error);
  if (settle_by_reuse(space, row, request)) return;

  if (violated == Violated::reuse) {
    if (!request.is_reusable) ReThrowError(error);
    give_up_reuse(space, row, request);
  } else if (is_taken(space, request.code)) {
    request.state = State::clashed;
  } else {
    // A trigger changed the code, the other row is already gone, or it is on another server.
    if (++request.doubts >= space.max_attempts) ReThrowError(error);
    request.state = State::doubtful;
  }
}

void insert_in_subtransaction(Space& space, const Row& row, Request* request, OnConflict clause) {
  ErrorData* error = catch_unique_violation([&] {
    insert_rows(space, row, {&request, 1}, clause);
  });
  if (error == nullptr) return;
  judge_violation(space, row, *request, error);
  FreeErrorData(error);
}

}  // namespace

void claim_row(Space& space, const Row& row, Request* request) {
  // With two unique indexes in play, a plain INSERT that waits on one holds a place in the other,
  // and could deadlock. ON CONFLICT waits before it inserts, so a reusable row tries that first.
  const OnConflict clause = skipping_clause(space.table, request->is_reusable);
  if (clause != OnConflict::raise && (request->is_reusable || subtransactions_are_scarce())) {
    insert_rows(space, row, {&request, 1}, clause);
    if (request->state == State::settled || settle_by_reuse(space, row, *request)) return;
  } else if (request->is_reusable && space.table.takes_on_conflict) {
    insert_in_subtransaction(space, row, request, OnConflict::skip_reuse);
    if (request->state != State::proposed || settle_by_reuse(space, row, *request)) return;
  }
  while (request->state == State::proposed) {
    insert_in_subtransaction(space, row, request, OnConflict::raise);
  }
}

std::string_view insert_with_new_code(Space& space, const Row& row, std::string_view url) {
  const Batch batch = make_batch(space, 1);
  Request& request = batch.requests[0];
  request.url = url;
  request.is_reusable = !url.empty() && may_reuse(space, row);
  if (!settle_by_reuse(space, row, request)) {
    settle(space, space.strategy->propose, batch.pending,
           [&](Requests one) { claim_row(space, row, one[0]); });
  }
  return request.code;
}

std::string_view insert_with_alias(Space& space, const Row& row, std::string_view url,
                                   std::string_view alias) {
  check_code(alias);
  if (space.reserved.contains(alias)) {
    ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
            errmsg("alias \"%s\" is a reserved word", excerpt(alias)),
            errhint("Choose another alias."));
  }
  Request request{};
  request.url = url;
  request.code = alias;
  Request* pointer = &request;
  insert_rows(space, row, {&pointer, 1}, OnConflict::raise);

  if (space.strategy->uses_pool || space.has_pooled_codes) {
    CodeBuffer buffer;
    const std::string_view pooled =
        own_spelling(space, request.code, buffer).value_or(request.code);
    with_pool(space.name, [&](Pool& pool) { pool.remove(pooled); });
  }
  return request.code;
}

}  // namespace shortcode
