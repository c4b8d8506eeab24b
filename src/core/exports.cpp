#include "core/exports.h"

#include <array>
#include <charconv>

#include "core/url_parts.h"

namespace shortcode::exports {
namespace {

bool counts_in_header(char c) {
  return is_letter(c) || is_digit(c) || to_byte(c) >= 0x80;
}

// Takes the digits that the text starts with.
std::string_view take_digits(std::string_view& text) {
  const std::string_view digits =
      text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

// Takes one character, if it is among these.
bool take_any(std::string_view& text, std::string_view characters) {
  const bool is_there = !text.empty() && characters.find(text[0]) != std::string_view::npos;
  if (is_there) text.remove_prefix(1);
  return is_there;
}

int number_in(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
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
      {"short code", escaped_code},
      {"keyword", code},
      {"code", code},
      {"slug", code},
      {"address", code},
      {"path", path},
      {"source", path},
      {"short url", short_url},
      {"short link", short_url},
      {"link", short_url},
      {"bitlink", short_url},
      {"custom link", short_url},
      {"custom bitlink", short_url},
      {"domain", host},
      {"created at", created},
      {"date created", created},
      {"timestamp", created},
      {"expires at", expiry},
      {"valid until", expiry},
      {"expire in", expiry},
  });
  return kHeaders;
}

int compare_headers(std::string_view a, std::string_view b) {
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    while (!a.empty() && !counts_in_header(a[0])) a.remove_prefix(1);
    while (!b.empty() && !counts_in_header(b[0])) b.remove_prefix(1);
    if (a.empty() || b.empty()) return a.compare(b);
    if (const int order = to_lower(a[0]) - to_lower(b[0])) return order;
  }
}

ShortLink cut_code(std::string_view cell, Role role) {
  if (role == Role::path) {
    if (take_any(cell, "/") && cell.ends_with('/')) cell.remove_suffix(1);
    return {{}, cell, false};
  }
  if (role != Role::short_url) return {{}, cell, role == Role::escaped_code};

  const UrlParts parts = split_url(cell);
  const size_t slash = std::min(cell.find('/'), cell.size());
  const std::string_view host = parts.has_authority ? parts.authority : cell.substr(0, slash);
  std::string_view path = parts.has_authority ? parts.rest : cell.substr(slash);
  path = path.substr(0, path.find_first_of("?#"));
  take_any(path, "/");
  return {host, path, true};
}

std::string_view percent_decode(std::string_view text, std::span<char> buffer) {
  size_t size = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    unsigned byte = to_byte(text[i]);
    if (text[i] == '%' && i + 2 < text.size()) {
      unsigned escaped = 0;
      const char* end = text.data() + i + 3;
      if (std::from_chars(end - 2, end, escaped, 16).ptr == end) {
        byte = escaped;
        i += 2;
      }
    }
    buffer[size++] = static_cast<char>(byte);
  }
  return {buffer.data(), size};
}

bool is_spreadsheet_number(std::string_view code) {
  if (take_digits(code).size() != 1) return false;
  const bool has_fraction = take_any(code, ".,");
  if (has_fraction && take_digits(code).empty()) return false;
  // 1e-05 may well be someone's own code, so it takes more than that.
  const bool is_plain_code = !has_fraction && code.starts_with("e-");
  return !is_plain_code && take_any(code, "Ee") && take_any(code, "+-") &&
         take_digits(code).size() >= 2 && code.empty();
}

std::optional<NumericDate> read_numeric_date(std::string_view text) {
  std::array<std::string_view, 3> numbers;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0 && !take_any(text, "/.- ")) return std::nullopt;
    if (i > 0) take_any(text, " ");
    numbers[i] = take_digits(text);
    const size_t size = numbers[i].size();
    if (i < 2 ? size < 1 || size > 2 : size != 2 && size != 4) return std::nullopt;
  }
  int year = number_in(numbers[2]);
  if (numbers[2].size() == 2) year += year < 70 ? 2000 : 1900;  // as PostgreSQL reads it
  return NumericDate{number_in(numbers[0]), number_in(numbers[1]), year, text};
}

}  // namespace shortcode::exports
