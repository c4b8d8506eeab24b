// A copy of each space's settings, as a comment on its sequence, which a schema-only dump carries.
// Anyone can write such a comment, so it is only a claim to the name.
#pragma once

#include "pg/settings/settings.h"
#include "pg/support/function_ref.h"

namespace shortcode {

void write_mirror(const Settings& settings);

struct Mirror {
  Oid sequence;
  std::string_view json;  // an object whose one key is the space's name

  // The name that it claims, even if the rest makes no sense.
  [[nodiscard]] std::string_view name() const;

  // Raises an error if it makes no sense. The key is a new one.
  [[nodiscard]] Settings read() const;
};

bool has_mirror(const Settings& settings);

// With no name, all of them. It sees the latest committed comments.
void for_each_mirror(std::optional<std::string_view> name, FunctionRef<void(const Mirror&)> visit);

}  // namespace shortcode
