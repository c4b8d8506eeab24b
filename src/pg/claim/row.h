// What a call stores beside the code and the URL.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

struct Field {
  Column column;
  bool is_null;
};

struct Row {
  NullableDatum expires_at{0, true};
  NullableDatum json{0, true};
  std::span<const Field> fields;  // the columns that take their values from `json`

  [[nodiscard]] const Field* find_field(const Column& column) const;

  // SQL for a one-row table `f` of the fields, from the parameter that holds `json`.
  [[nodiscard]] const char* fields_as_table(Oid table, const char* parameter) const;
};

struct JsonRow {
  Row row;
  std::optional<std::string_view> alias;
  std::optional<std::string_view> url;  // as typed
};

// Refuses a key that is no column.
JsonRow read_json_row(const Space& space, Datum json);

Row row_with_expiry(const Space& space, NullableDatum expires_at);

// Whether the URL's existing code will do for this row.
bool may_reuse(const Space& space, const Row& row);

}  // namespace shortcode
