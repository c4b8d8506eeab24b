// What a row holds beside its code and its URL. Many items may share one.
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

}  // namespace shortcode
