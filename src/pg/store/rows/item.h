// One row on its way into a table. A single call is a batch of one.
#pragma once

#include "pg/store/rows/row.h"
#include "pg/support/memory.h"

namespace shortcode {

// A code and its URL, as the table has them.
struct Link {
  std::string_view code;
  std::string_view url;  // empty if there is none, or it was not asked for
};

struct Refusal {
  int sqlstate;
  const char* message;
  ErrorData* error = nullptr;  // the full error, if it is to be raised again
};

// How an item's candidates have fared.
struct Attempts {
  int64_t ticket;
  int32_t candidates;
  int32_t clashes;
  int32_t clashes_at_length;
  int32_t word_rejections;  // candidates that were reserved or blocked, since the last clash
  int32_t unconfirmed_violations;
  uint8_t length;  // the length to draw at; 0 until the item has a ticket
};

struct Item {
  enum class Origin : uint8_t {
    generated,
    derived,  // from the URL, so an uncommitted row with that code may be the URL's own
    alias,
  };

  enum class State : uint8_t {
    fresh,
    proposed,  // it has a candidate to try
    waited,    // no candidate yet: the strategy had to wait, so the settings may have changed
    reserved,
    blocked,
    clashed,
    unconfirmed,  // a unique violation that no probe confirms
    // An item in any of the states below is done.
    assigned,  // the code is the item's
    reused,
    exists,  // the alias is there already, with this very URL
    refused,
  };

  std::string_view code{};  // the alias, or the current candidate
  std::string_view url{};   // as typed, and trimmed once it is validated
  const Row* row = &kEmptyRow;
  const Link* stored = nullptr;  // set if the table holds another code or URL than these two
  const Refusal* refusal = nullptr;
  // Holds a short candidate, which saves an allocation and a cache miss.
  std::array<char, 10> short_code{};
  Origin origin{};
  State state{};
  bool is_reusable{};
  bool wants_stored_url{};
  bool wants_own_row{};          // it gets a new row even if the space has reuse
  bool is_imported{};            // its alias was live elsewhere, so the checks are looser
  bool is_inserted_by_caller{};  // the guard or next_code only chooses its code
  Attempts attempts{};

  // An empty string counts as a URL, so that validation refuses it.
  [[nodiscard]] bool has_url() const { return url.data() != nullptr; }
  [[nodiscard]] bool is_done() const { return state >= State::assigned; }
  [[nodiscard]] Link result() const { return stored != nullptr ? *stored : Link{code, url}; }

  // Resizes the candidate, and returns its characters for the caller to fill in.
  std::span<char> candidate(size_t size) {
    char* buffer = size <= short_code.size() ? short_code.data()
                   : size == code.size()     ? const_cast<char*>(code.data())
                                             : static_cast<char*>(palloc(size));
    code = {buffer, size};
    return {buffer, size};
  }

  void refuse(const Refusal& reason) {
    state = State::refused;
    refusal = &make<Refusal>(reason);
  }

  // Resets the item after the subtransaction that tried its code has been rolled back.
  void try_again() {
    state = State::proposed;
    stored = nullptr;
    refusal = nullptr;
  }

  void set_alias(std::string_view alias) {
    origin = Origin::alias;
    code = alias;
  }

  void set_candidate(std::string_view text) {
    std::ranges::copy(text, candidate(text.size()).begin());
  }
};

// The pipeline reorders and filters these pointers, while the items themselves stay in the caller's
// order.
using Items = std::span<Item*>;

inline Items pointers_to(std::span<Item> items) {
  const Items pointers = allocate<Item*>(items.size());
  std::ranges::transform(items, pointers.begin(), [](Item& item) { return &item; });
  return pointers;
}

// Moves the items that pass the test to the front, keeping their order, and returns them.
template <typename Test>
Items move_to_front_if(Items items, Test passes) {
  size_t count = 0;
  for (Item*& item : items) {
    if (passes(*item)) std::swap(items[count++], item);
  }
  return items.first(count);
}

inline Items gather_proposed(Items items) {
  return move_to_front_if(items,
                          [](const Item& item) { return item.state == Item::State::proposed; });
}

inline Items gather_unfinished(Items items) {
  return move_to_front_if(items, [](const Item& item) { return !item.is_done(); });
}

template <typename Visit>
void for_each_chunk(Items items, size_t size, Visit visit) {
  for (size_t first = 0; first < items.size(); first += size) {
    CHECK_FOR_INTERRUPTS();
    visit(items.subspan(first, std::min(size, items.size() - first)));
  }
}

}  // namespace shortcode
