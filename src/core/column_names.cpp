#include "core/column_names.h"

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

namespace exports {
namespace {

bool counts_in_header(char c) {
  return is_letter(c) || is_digit(c) || to_byte(c) >= 0x80;
}

Role role_for(Meaning meaning) {
  if (meaning == Meaning::expiry) return Role::expiry;
  if (meaning == Meaning::start) return Role::start;
  return meaning == Meaning::dead_if_false ? Role::off_if_false : Role::off_if_true;
}

}  // namespace

std::optional<KnownHeader> find_known_header(std::string_view name) {
  const auto usual_names = usual_column_names();
  if (const ColumnName* usual = find_usual_column_name(name)) {
    return {{usual->name, role_for(usual->meaning), Quirk::none,
             static_cast<size_t>(usual - usual_names.data())}};
  }

  using enum Role;
  static constexpr auto kHeaders = std::to_array<KnownHeader>({
#define HEADER(name, role, quirk) {name, role, Quirk::quirk},
#include "core/words/defaults.inc"
#undef HEADER
  });
  size_t rank = usual_names.size();
  for (const KnownHeader& known : kHeaders) {
    if (is_same_header(known.name, name)) return {{known.name, known.role, known.quirk, rank}};
    ++rank;
  }
  return std::nullopt;
}

bool has_role(std::string_view header, std::initializer_list<Role> roles) {
  const auto known = find_known_header(header);
  return known && std::ranges::count(roles, known->role) > 0;
}

bool speaks_of_lifetime(std::string_view header) {
  for (size_t i = 0; i < header.size(); ++i) {
    const bool starts_word =
        i == 0 || !is_letter(header[i - 1]) || (is_lower(header[i - 1]) && !is_lower(header[i]));
    for (const std::string_view stem : {"expir", "valid", "until", "start", "begin", "end"}) {
      if (starts_word && equal_ignoring_case(header.substr(i, stem.size()), stem)) return true;
    }
  }
  return false;
}

int compare_headers(std::string_view a, std::string_view b) {
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    while (!a.empty() && !counts_in_header(a[0])) a.remove_prefix(1);
    while (!b.empty() && !counts_in_header(b[0])) b.remove_prefix(1);
    if (a.empty() || b.empty()) return a.compare(b);
    if (const int order = to_lower(a[0]) - to_lower(b[0])) return order;
  }
}

}  // namespace exports

}  // namespace shortcode
