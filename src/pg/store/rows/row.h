// What a row holds beside its code and its URL. Many items may share one.
#pragma once

#include "pg/support/memory.h"

extern "C" {
#include <utils/datum.h>
}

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
  return make<Row>(fields, values.data());
}

inline const Row& row_of(Field field, NullableDatum value) {
  return row_with(kEmptyRow, field, value);
}

// Rows of one shape share one list of fields, which this keeps in the context that it was made in.
class ShapeList {
 public:
  // The position of that shape, which is added if it is new.
  size_t position_of(std::span<const Field> fields) {
    for (int i = list_length(shapes_) - 1; i >= 0; --i) {
      if (std::ranges::equal(at(i).fields, fields)) return i;
    }
    shapes_ = in_context(context_, [&] {
      const auto storage = allocate<Storage>(fields.size());
      for (size_t i = 0; i < fields.size(); ++i)
        get_typlenbyval(fields[i].type, &storage[i].length, &storage[i].is_by_value);
      return lappend(shapes_, &make<Shape>(copy_of(fields), storage));
    });
    return list_length(shapes_) - 1;
  }

  // A row that lasts as long as this list, with copies of the values.
  const Row& keep(std::span<const Field> fields, std::span<const NullableDatum> values) {
    const Shape& shape = at(position_of(fields));
    return *in_context(context_, [&] {
      const auto copies = copy_of(values);
      for (size_t i = 0; i < copies.size(); ++i) {
        if (copies[i].isnull) continue;
        copies[i].value =
            datumCopy(copies[i].value, shape.storage[i].is_by_value, shape.storage[i].length);
      }
      return &make<Row>(shape.fields, copies.data());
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

  [[nodiscard]] const Shape& at(size_t position) const {
    return *static_cast<Shape*>(list_nth(shapes_, static_cast<int>(position)));
  }

  MemoryContext context_ = CurrentMemoryContext;
  List* shapes_ = NIL;
};

}  // namespace shortcode
