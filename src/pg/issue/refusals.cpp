// An error does not say which row of a batch caused it, and it undoes the good rows too. A
// subtransaction for each row would solve both problems, but a backend caches only 64 subxids, and
// past that the whole server slows down. Only a subtransaction that commits keeps its place in that
// cache, so we may undo as many as we like, but must keep few.
//
// Most batches have no bad row, so the whole batch is tried first. If it fails, the rows go back
// into the caller's order, so that the first of two conflicting rows wins. They are then stored one
// by one in a trial, which is one subtransaction, so that the row which raises an error is known.
// That row is refused. The rollback has also undone the rows before it, and has let other
// transactions take their codes, so those rows get a new trial, which is kept if it passes. Once
// subtransactions are scarce, every trial is undone, and the rows that passed are stored again with
// no subtransaction.
//
// Trials are short, because other transactions wait for their codes. But each rollback walks
// through all the deferred triggers that are waiting, which are those of every row stored so far.
// So trials grow as rows are stored. And on a table with such triggers, the rows that fail on their
// own are found before any row is stored, in trials that are all undone and so leave no trigger
// waiting.
#include "pg/issue/refusals.h"

#include "pg/support/subtransaction.h"

namespace shortcode {
namespace {

Items next_trial(Items items, size_t done) {
  return items.subspan(done, std::min(items.size() - done, 256 + done / 64));
}

void refuse_for(Item& item, ErrorData* error, OnError on_error) {
  if (on_error == OnError::stop) return item.refuse({error->sqlerrcode, error->message, error});

  // A constraint's detail only repeats the row.
  const bool has_cause_in_detail = error->detail != nullptr && error->constraint_name == nullptr &&
                                   error->column_name == nullptr;
  refuse(item, error->sqlerrcode, [&] {
    return has_cause_in_detail ? psprintf("%s. %s", error->message, error->detail) : error->message;
  });
  FreeErrorData(error);
}

void raise_first_refusal(std::span<const Item> batch) {
  const auto refused = std::ranges::find(batch, Item::State::refused, &Item::state);
  if (refused == batch.end()) return;
  const Refusal& refusal = *refused->refusal;
  char* message =
      psprintf("row %zu: %s", static_cast<size_t>(refused - batch.begin()) + 1, refusal.message);
  if (refusal.error == nullptr) ereport(ERROR, errcode(refusal.sqlstate), errmsg("%s", message));
  refusal.error->message = message;
  ReThrowError(refusal.error);
}

// Stores the rows one by one in a subtransaction, and returns the error of the first that fails.
// Unless all pass and `may_keep` is set, it undoes them and leaves them proposed.
ErrorData* try_rows(Items items, FunctionRef<void(Items)> store, size_t& passed, bool may_keep) {
  ErrorData* error = catch_error_or_undo(is_fault_of_input, [&] {
    for (; passed < items.size(); ++passed) store(items.subspan(passed, 1));
    return may_keep;
  });
  if (error == nullptr && may_keep) return nullptr;
  for (Item* item : items.first(std::min(passed + 1, items.size()))) item->try_again();
  return error;
}

// Stores the rows up to the first that fails, which it refuses. Returns how many rows it stored or
// refused.
size_t store_up_to_fault(Items items, OnError on_error, FunctionRef<void(Items)> store) {
  const bool may_keep = !subtransactions_are_scarce();
  size_t passed = 0;
  ErrorData* error = try_rows(items, store, passed, may_keep);
  if (error == nullptr && may_keep) return passed;

  if (!may_keep) {
    for_each_chunk(items.first(passed), 1, store);
  } else if (passed > 0) {
    // Rolling back released the row locks, so another transaction may now hold these codes.
    const size_t done = store_up_to_fault(items.first(passed), on_error, store);
    if (done < passed) return done;
  }
  if (error == nullptr) return passed;
  refuse_for(*items[passed], error, on_error);
  return passed + 1;
}

// Whether the row would fail whatever other rows are stored. The error of a constraint names a
// schema, while that of a trigger usually does not. A foreign key is left out, because a later row
// may satisfy it.
bool is_fault_of_row_alone(const ErrorData& error) {
  return error.sqlerrcode == ERRCODE_STRING_DATA_RIGHT_TRUNCATION ||
         (error.schema_name != nullptr && error.sqlerrcode != ERRCODE_FOREIGN_KEY_VIOLATION);
}

void refuse_rows_that_fail_alone(Items items, FunctionRef<void(Items)> store) {
  while (!items.empty()) {
    const Items trial = next_trial(items, 0);
    size_t passed = 0;
    ErrorData* error = try_rows(trial, store, passed, false);
    if (error != nullptr && passed == 0 && is_fault_of_row_alone(*error)) {
      refuse_for(*items[0], error, OnError::skip);
    } else if (error != nullptr) {
      FreeErrorData(error);
    }
    // A row that failed after others starts the next trial, where it is alone.
    items = items.subspan(std::max<size_t>(passed, 1));
  }
}

}  // namespace

void refuse(Item& item, int sqlstate, FunctionRef<const char*()> write_message) {
  MemoryContext caller = CurrentMemoryContext;
  const char* message = nullptr;
  with_scratch_memory([&] { message = copy_of(write_message(), caller).data(); });
  item.refuse({sqlstate, message});
}

void check_each(std::span<Item> batch, OnError on_error, FunctionRef<void(Item&)> check) {
  size_t next = 0;
  const auto check_the_rest = [&] {
    for (; next < batch.size(); ++next) {
      CHECK_FOR_INTERRUPTS();
      if (batch[next].state != Item::State::refused) check(batch[next]);
    }
  };
  if (on_error == OnError::raise) return check_the_rest();
  while (ErrorData* error = catch_error(is_fault_of_input, check_the_rest)) {
    refuse_for(batch[next++], error, on_error);
    if (on_error == OnError::stop) return raise_first_refusal(batch);
  }
}

void store_those_that_pass(std::span<const Item> batch, Items items, OnError on_error,
                           bool defers_triggers, FunctionRef<void(Items)> store) {
  if (on_error == OnError::raise || items.empty()) return store(items);
  const auto stop_if_any_refused = [&](Items tried) {
    if (on_error == OnError::stop &&
        std::ranges::count(tried, Item::State::refused, &Item::state) > 0) {
      raise_first_refusal(batch);
    }
  };
  if (!subtransactions_are_scarce()) {
    ErrorData* error = catch_error(is_fault_of_input, [&] { store(items); });
    if (error == nullptr) return stop_if_any_refused(items);
    FreeErrorData(error);
    for (Item* item : items) item->try_again();
  }

  // The items lie in the caller's order, so sorting the pointers restores it.
  std::ranges::sort(items);
  if (defers_triggers && on_error == OnError::skip) {
    refuse_rows_that_fail_alone(items, store);
    return store_those_that_pass(batch, gather_proposed(items), on_error, false, store);
  }
  for (size_t done = 0; done < items.size();) {
    const Items trial = next_trial(items, done);
    const size_t count = store_up_to_fault(trial, on_error, store);
    stop_if_any_refused(trial.first(count));
    done += count;
  }
}

}  // namespace shortcode
