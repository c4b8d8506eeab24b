#include "core/column_names.h"

#include <array>

#include "core/ascii.h"
#include "core/exports.h"

namespace shortcode {

std::span<const ColumnName> usual_column_names() {
  using enum Meaning;
  static constexpr auto kNames = std::to_array<ColumnName>({
#define STATE_COLUMN(name, meaning) {name, meaning},
#include "core/words/defaults.inc"
#undef STATE_COLUMN
  });
  return kNames;
}

const ColumnName* find_usual_column_name(std::string_view name) {
  while (name.starts_with('_')) name.remove_prefix(1);
  if (equal_ignoring_case(name.substr(0, 2), "is")) name.remove_prefix(2);
  for (const ColumnName& usual : usual_column_names()) {
    if (exports::is_same_header(usual.name, name)) return &usual;
  }
  return nullptr;
}

}  // namespace shortcode
