#include "core/cells.h"

#include "core/scanning.h"
#include "core/url_parts.h"

namespace shortcode::exports {
namespace {

// A host name must end in a top-level domain or be an IPv4 address, so that v1.2 is not one.
bool is_host_name(std::string_view text) {
  const AuthorityParts parts = split_authority(text);
  const std::string_view host = parts.host;
  const auto is_wide = [](char c) { return to_byte(c) >= 0x80; };
  const auto fits_label = [&](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || is_wide(c);
  };
  if (!parts.user.empty() || !std::ranges::all_of(parts.port, is_digit) || host.starts_with('.') ||
      !std::ranges::all_of(host, [&](char c) { return fits_label(c) || c == '.'; })) {
    return false;
  }
  const size_t dots = std::ranges::count(host, '.');
  if (dots == 0) return equal_ignoring_case(host, "localhost");
  const std::string_view last = host.substr(host.rfind('.') + 1);
  if (last.empty()) return false;
  if (std::ranges::all_of(last, is_digit))
    return dots == 3 && std::ranges::none_of(host, is_letter);
  return last.size() >= 2 && (last.starts_with("xn--") || std::ranges::all_of(last, [&](char c) {
                                return is_letter(c) || is_wide(c);
                              }));
}

ShortLink link_of(std::string_view authority, std::string_view rest) {
  std::string_view path = rest.substr(0, rest.find_first_of("?#"));
  take_any(path, "/");
  return {split_authority(authority).host, path, true};
}

// Such as 2.22E+08, which is what a spreadsheet makes of the code 2223e5.
bool is_spreadsheet_number(std::string_view code) {
  if (take_digits(code).size() != 1) return false;
  const bool has_fraction = take_any(code, ".,");
  if (has_fraction && take_digits(code).empty()) return false;
  // A code such as 1e-05 may be deliberate, so "e-" counts only after a fraction.
  const bool is_plain_code = !has_fraction && code.starts_with("e-");
  return !is_plain_code && take_any(code, "Ee") && take_any(code, "+-") &&
         take_digits(code).size() >= 2 && code.empty();
}

}  // namespace

Form form_of(std::string_view cell) {
  const size_t slash = cell.find('/');
  if (slash == std::string_view::npos) return cell.empty() ? Form::empty : Form::bare;
  if (slash == 0)
    return cell.starts_with("//") && cell.find_first_not_of('/') == 2 ? Form::whole_url
                                                                      : Form::root_path;
  if (!split_url(cell).authority.empty()) return Form::whole_url;
  return is_host_name(cell.substr(0, slash)) ? Form::host_and_path : Form::bare;
}

ShortLink cut_code(std::string_view cell, Quirk quirk, bool has_hosts) {
  const Form form = form_of(cell);
  if (form == Form::root_path) {
    ShortLink link = link_of({}, cell);
    if (quirk == Quirk::closing_slash && link.code.ends_with('/')) link.code.remove_suffix(1);
    return link;
  }
  if (form == Form::whole_url) cell.remove_prefix(cell.find("//") + 2);
  if (form != Form::whole_url && !has_hosts) return {{}, cell, quirk == Quirk::escaped};
  const size_t slash = std::min(cell.find_first_of("/?#"), cell.size());
  return link_of(cell.substr(0, slash), cell.substr(slash));
}

std::string_view percent_decode(std::string_view text, std::span<char> buffer) {
  size_t size = 0;
  while (!text.empty()) {
    const auto escaped = take_percent_escape(text);
    buffer[size++] = escaped ? static_cast<char>(*escaped) : text.front();
    if (!escaped) text.remove_prefix(1);
  }
  return {buffer.data(), size};
}

const char* why_no_code(std::string_view cell) {
  if (equal_ignoring_case(cell, "null") || cell == "\\N") return "stands for a missing value";
  if (cell.starts_with('#') || cell.starts_with("Err:5")) return "looks like a spreadsheet's error";
  if (cell.starts_with("=\"")) return "is a spreadsheet's formula; export its value";
  if (is_spreadsheet_number(cell)) return "is what a spreadsheet made of a code; export it again";
  const auto mark = std::ranges::find_if(cell, [](char c) { return c == '?' || c == '#'; });
  return cell.end() - mark > 1 ? "has a query or a fragment, which no code can match" : nullptr;
}

bool is_http_status(std::string_view cell) {
  if (cell.size() != 3 || !std::ranges::all_of(cell, is_digit)) return false;
  const int number = number_in(cell);
  return (number >= 301 && number <= 308) || number == 200 || number == 404 || number == 410;
}

bool has_wildcard(std::string_view code) {
  return code.find('*') != std::string_view::npos || code.starts_with(':') ||
         code.find("/:") != std::string_view::npos;
}

}  // namespace shortcode::exports
