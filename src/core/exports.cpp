#include "core/exports.h"

#include <array>

#include "core/ascii.h"

namespace shortcode::exports {
namespace {

bool counts_in_header(char c) {
  return is_letter(c) || is_digit(c) || to_byte(c) >= 0x80;
}

using Words = std::initializer_list<std::string_view>;

bool says_no(std::string_view cell) {
  return is_among_ignoring_case(cell, Words{"0", "f", "false", "n", "no", "off"});
}

}  // namespace

std::span<const KnownHeader> known_headers() {
  using enum Role;
  static constexpr auto kHeaders = std::to_array<KnownHeader>({
      {"long url", url},
      {"destination url", url},
      {"original url", url},
      {"destination", url},
      {"target", url},
      {"target url", url},
      {"url", url},
      {"dest", url},
      {"to", url},
      {"redirect to", url},
      {"long link", url},
      {"short code", code, Quirk::escaped},
      {"keyword", code},
      {"code", code},
      {"slug", code},
      {"slashtag", code},
      {"alias", code},
      {"address", code_or_url},
      {"path", code, Quirk::closing_slash},
      {"source", code, Quirk::closing_slash},
      {"from", code},
      {"short url", code},
      {"short link", code},
      {"link", code_or_url},
      {"bitlink", code},
      {"custom link", second_link},
      {"custom bitlink", second_link},
      {"domain", host},
      {"created at", created},
      {"date created", created},
      {"timestamp", created},
      {"valid since", start},
      {"valid from", start},
      {"starts at", start},
      {"expires at", expiry},
      {"valid until", expiry},
      {"expire in", expiry},
      {"expires", expiry},
      {"expiry", expiry},
      {"expiry date", expiry},
      {"expiration date", expiry},
      {"banned", off_if_true},
      {"is banned", off_if_true},
      {"disabled", off_if_true},
      {"is disabled", off_if_true},
      {"disabled at", off_if_true},
      {"deleted at", off_if_true},
      {"regex", off_if_true},
      {"is regex", off_if_true},
      {"enabled", off_if_false},
      {"is enabled", off_if_false},
      {"active", off_if_false},
      {"is active", off_if_false},
      {"password", off_if_filled},
      {"secret key", off_if_filled},
      {"status", status},
  });
  return kHeaders;
}

const KnownHeader* find_known_header(std::string_view name) {
  for (const KnownHeader& known : known_headers()) {
    if (is_same_header(known.name, name)) return &known;
  }
  return nullptr;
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
  if (role == Role::status)
    return is_among_ignoring_case(cell,
                                  Words{"disabled", "inactive", "banned", "blocked", "deleted"});
  return role == Role::off_if_filled || says_no(cell) == (role == Role::off_if_false);
}

}  // namespace shortcode::exports
