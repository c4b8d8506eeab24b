#include "core/exports.h"

#include <array>

#include "core/ascii.h"
#include "core/column_names.h"

namespace shortcode::exports {
namespace {

bool counts_in_header(char c) {
  return is_letter(c) || is_digit(c) || to_byte(c) >= 0x80;
}

using Words = std::initializer_list<std::string_view>;

bool says_no(std::string_view cell) {
  return is_among_ignoring_case(cell, Words{"0", "f", "false", "n", "no", "off"});
}

bool says_yes(std::string_view cell) {
  return is_among_ignoring_case(cell,
                                Words{"1", "t", "true", "y", "yes", "on", "active", "enabled"});
}

bool says_dead(std::string_view cell) {
  return is_among_ignoring_case(
      cell, Words{"disabled", "inactive", "deactivated", "paused", "suspended", "banned", "blocked",
                  "deleted", "trash", "trashed", "draft", "expired", "revoked", "canceled",
                  "cancelled", "redeemed", "used"});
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

bool is_null_cell(std::string_view cell) {
  return cell.empty() || equal_ignoring_case(cell, "null") || cell == "\\N" ||
         cell.starts_with("0000-00-00");
}

bool marks_as_switched_off(Role role, std::string_view cell) {
  if (is_null_cell(cell)) return false;
  if (role == Role::status) return says_dead(cell) || says_no(cell);
  // A flag that we cannot read, such as a German spreadsheet's FALSCH, never counts as live.
  if (role == Role::off_if_false) return !says_yes(cell);
  return role == Role::off_if_filled || !says_no(cell);
}

}  // namespace shortcode::exports
