#include "core/url.h"

#include <array>

#include "core/url_host.h"
#include "core/url_parts.h"

namespace shortcode {
namespace {

using Kind = UrlFault::Kind;

std::string_view find_control_character(std::string_view url, Encoding encoding) {
  for (size_t i = 0; i < url.size(); ++i) {
    const size_t size = control_character_at({&url[i], url.size() - i}, encoding);
    if (size > 0) return url.substr(i, size);
  }
  return {};
}

// "localhost:3000/page" has the form of a scheme, but its writer left the scheme out.
bool is_host_and_port(const UrlParts& parts) {
  const std::string_view port = parts.rest.substr(0, parts.rest.find_first_of("/?#"));
  return !parts.has_authority && !port.empty() && port.size() <= 5 &&
         std::ranges::all_of(port, is_digit);
}

constexpr auto kHarmfulSchemes =
    std::to_array<std::string_view>({"javascript", "vbscript", "data", "blob", "file"});

// A space that allows any scheme still requires one. "tel:112" has a scheme, but
// "example.com:8080", "intranet:8080/page" and "C:\page.html" only seem to.
bool only_seems_to_have_scheme(const UrlParts& parts) {
  const bool names_host = parts.scheme.find('.') != std::string_view::npos ||
                          equal_ignoring_case(parts.scheme, "localhost") ||
                          !std::ranges::all_of(parts.rest, is_digit);
  return parts.scheme.size() == 1 || (is_host_and_port(parts) && names_host);
}

bool is_web_scheme(std::string_view scheme) {
  return equal_ignoring_case(scheme, "https") || equal_ignoring_case(scheme, "http");
}

// As in "https", "example.comhttps", and slips such as "htps" and "ttp".
bool ends_like_web_scheme(std::string_view host) {
  const auto tail = [&](size_t size) {
    return host.substr(host.size() - std::min(size, host.size()));
  };
  if (is_web_scheme(tail(4)) || is_web_scheme(tail(5))) return true;
  constexpr size_t kNowhere = std::string_view::npos;
  return host.find_first_not_of("htpsHTPS") == kNowhere && host.find_first_of("tT") != kNowhere &&
         host.find_first_of("pP") != kNowhere;
}

// By the grammar, "http://https://example.com" has the host "https", an empty port and a path.
bool has_second_scheme(const UrlParts& parts, const AuthorityParts& authority) {
  const bool has_two_slashes = parts.rest.starts_with("//");
  if (!has_two_slashes && !parts.authority.ends_with(':')) return false;
  if (!authority.port.empty()) return false;
  const bool is_one_word =
      is_scheme(authority.host) && authority.host.find('.') == std::string_view::npos;
  return ends_like_web_scheme(authority.host) ||
         (is_one_word && authority.has_port && has_two_slashes);
}

Complaint find_user_fault(std::string_view user) {
  if (user.find(' ') != std::string_view::npos) return "There is a space before the host";
  if (user.find('@') != std::string_view::npos) return "There is more than one @ before the host";
  // A browser reads it as a slash, and so goes to another host than other programs do.
  if (user.find('\\') != std::string_view::npos) return "There is a backslash before the host";
  return std::nullopt;
}

// Only the authority is checked, because any path without control characters is acceptable.
std::optional<UrlFault> find_authority_fault(const UrlParts& url, Encoding encoding) {
  const AuthorityParts parts = split_authority(url.authority);
  if (has_second_scheme(url, parts)) {
    return UrlFault{Kind::malformed, "There is a second scheme where the host should be"};
  }
  // This covers "https:/page", which a browser would follow on the shortener's own host.
  if (parts.host.empty()) return UrlFault{Kind::no_host};
  char32_t character = 0;
  Complaint complaint = find_user_fault(parts.user);
  if (!complaint) complaint = find_host_fault(parts.host, encoding, character);
  if (!complaint) complaint = find_port_fault(parts.port);
  if (complaint) return UrlFault{Kind::malformed, *complaint, character};
  return std::nullopt;
}

}  // namespace

std::optional<UrlFault> find_url_fault(std::string_view url,
                                       std::span<const std::string_view> schemes,
                                       Encoding encoding) {
  if (url.empty()) return UrlFault{Kind::empty};
  if (url.size() > kMaxUrlBytes) return UrlFault{Kind::too_long};
  if (const auto control = find_control_character(url, encoding); !control.empty()) {
    return UrlFault{Kind::control_character, control};
  }

  const UrlParts parts = split_url(url);
  if (parts.scheme.empty()) return UrlFault{Kind::no_scheme};
  const auto scheme_is = [&](std::string_view name) {
    return equal_ignoring_case(parts.scheme, name);
  };
  if (std::ranges::none_of(schemes, scheme_is)) {
    const bool allows_any = std::ranges::count(schemes, kAnyScheme) > 0;
    if (allows_any ? only_seems_to_have_scheme(parts) : is_host_and_port(parts))
      return UrlFault{Kind::no_scheme};
    if (std::ranges::any_of(kHarmfulSchemes, scheme_is))
      return UrlFault{Kind::harmful_scheme, parts.scheme};
    if (!allows_any) return UrlFault{Kind::scheme_not_allowed, parts.scheme};
  }
  return is_web_scheme(parts.scheme) ? find_authority_fault(parts, encoding) : std::nullopt;
}

}  // namespace shortcode
