// The values that a row has besides its code and its URL. Many items may share one Row.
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

}  // namespace shortcode
