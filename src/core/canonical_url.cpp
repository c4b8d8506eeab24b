#include "core/canonical_url.h"

#include "core/url_parts.h"

namespace shortcode {
namespace {

std::string_view without_default_port(std::string_view scheme, std::string_view host) {
  if (equal_ignoring_case(scheme, "http") && host.ends_with(":80")) {
    host.remove_suffix(3);
  } else if (equal_ignoring_case(scheme, "https") && host.ends_with(":443")) {
    host.remove_suffix(4);
  }
  return host;
}

}  // namespace

std::string_view canonicalize(std::string_view url, std::span<char> buffer) {
  char* end = buffer.data();
  const auto keep = [&](std::string_view text) { end = std::ranges::copy(text, end).out; };
  const auto lower = [&](std::string_view text) {
    end = std::ranges::transform(text, end, to_lower).out;
  };

  const UrlParts parts = split_url(url);
  if (!parts.scheme.empty()) {
    lower(parts.scheme);
    keep(":");
  }
  if (parts.has_authority) {
    const size_t at_sign = parts.authority.rfind('@');
    const size_t host_start = at_sign == std::string_view::npos ? 0 : at_sign + 1;
    keep("//");
    keep(parts.authority.substr(0, host_start));
    lower(without_default_port(parts.scheme, parts.authority.substr(host_start)));
    if (!parts.rest.starts_with('/')) keep("/");
  }
  keep(parts.rest);
  return {buffer.data(), end};
}

}  // namespace shortcode
