// Rows on their way into a table, and batches of them. A single call is a batch of one.
#pragma once

#include "pg/support/memory.h"

namespace shortcode {

// A column that is given a value, and the type of that value.
struct Field {
  AttrNumber number;
  Oid type;
  int32 modifier = -1;

  bool operator==(const Field&) const = default;
};

// The values that a row has besides its code and its URL. Many items may share one Row.
struct Row {
  std::span<const Field> fields;
  const NullableDatum* values = nullptr;  // one for each field
  size_t bytes = 0;                       // roughly the memory that the values take
  std::string_view prefix = {};           // for the row's code, once it is known

  // Nothing if the column is left to its default.
  [[nodiscard]] std::optional<NullableDatum> value_of(AttrNumber column) const {
    const auto field = std::ranges::find(fields, column, &Field::number);
    return field == fields.end() ? std::nullopt : std::optional(values[field - fields.begin()]);
  }
};

inline constexpr Row kEmptyRow{};

inline const Row& row_with(const Row& row, Field field, NullableDatum value) {
  const auto fields = allocate<Field>(row.fields.size() + 1);
  const auto values = allocate<NullableDatum>(fields.size());
  *std::ranges::copy(row.fields, fields.begin()).out = field;
  *std::copy_n(row.values, row.fields.size(), values.begin()) = value;
  return make<Row>(fields, values.data(), row.bytes, row.prefix);
}

inline const Row& row_of(Field field, NullableDatum value) {
  return row_with(kEmptyRow, field, value);
}

inline uint32_t hash_of_shape(std::span<const Field> fields) {
  uint32_t hash = 0;
  for (const Field& field : fields) hash = murmurhash32(hash + field.number);
  return hash;
}

// Copies rows into the memory context that the keeper was made in.
class RowKeeper {
 public:
  const Row& keep(std::span<const Field> fields, std::span<const NullableDatum> values) {
    return *in_context(context_, [&] {
      const Shape& shape = shape_of(fields);
      const auto copies = copy_of(values);
      size_t bytes = 0;
      for (size_t i = 0; i < copies.size(); ++i) {
        if (copies[i].isnull) continue;
        const auto [length, is_by_value] = shape.storage[i];
        copies[i].value = datumCopy(copies[i].value, is_by_value, length);
        bytes += datumGetSize(copies[i].value, is_by_value, length);
      }
      return &make<Row>(shape.fields, copies.data(), bytes);
    });
  }

 private:
  struct Storage {
    int16 length;
    bool is_by_value;
  };

  struct Shape {
    std::span<const Field> fields;
    std::span<const Storage> storage;
  };

  // Rows share the list of fields of a recent row that has the same shape.
  const Shape& shape_of(std::span<const Field> fields) {
    const Shape*& recent = recent_[hash_of_shape(fields) % recent_.size()];
    if (recent != nullptr && std::ranges::equal(recent->fields, fields)) return *recent;
    const auto storage = allocate<Storage>(fields.size());
    for (size_t i = 0; i < fields.size(); ++i)
      get_typlenbyval(fields[i].type, &storage[i].length, &storage[i].is_by_value);
    return *(recent = &make<Shape>(copy_of(fields), storage));
  }

  MemoryContext context_ = CurrentMemoryContext;
  std::array<const Shape*, 64> recent_{};
};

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

// Visits groups of items that are alike, in time that does not grow with the number of groups. It
// reorders the items, but keeps their order within each group. Items that are alike may still be
// split over several groups, if their hashes differ or collide with those of other items.
void for_each_group(Items items, FunctionRef<uint32_t(const Item&)> hash_of,
                    FunctionRef<bool(const Item&, const Item&)> are_alike,
                    FunctionRef<void(Items)> visit);

// Items have the same shape if one INSERT can take them all.
void for_each_shape(Items items, FunctionRef<void(Items)> visit);

}  // namespace shortcode
