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

inline const Row& row_of(Field field, NullableDatum value) {
  return make<Row>(std::span(&make<Field>(field), 1), &make<NullableDatum>(value));
}

}  // namespace shortcode
