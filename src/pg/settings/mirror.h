// A copy of each space's settings, as a comment on its sequence, which a schema-only dump carries.
// Anyone can write such a comment, so it is only a claim to the name.
#pragma once

#include "pg/settings/settings.h"

namespace shortcode {

void write_mirror(const Settings& settings);

struct Mirror {
  Oid sequence;
  std::string_view json;  // an object whose one key is the space's name

  // The name that it claims, even if the rest makes no sense.
  [[nodiscard]] std::string_view name() const;

  // Raises an error if the settings are invalid. A mirror holds no key, so the result has a random
  // one.
  [[nodiscard]] Settings read() const;
};

std::optional<Mirror> mirror_on(Oid sequence);

// Whether the space's sequence has a mirror that stands for these settings.
bool has_true_mirror(const Settings& settings);

// Visits the mirrors with that name, or all mirrors if there is no name. It sees the latest
// committed comments.
void for_each_mirror(std::optional<std::string_view> name, FunctionRef<void(const Mirror&)> visit);

}  // namespace shortcode
