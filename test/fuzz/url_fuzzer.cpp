// The canonical form of any text, and the checks that a URL must pass.
#include <array>
#include <vector>

#include "core/url.h"
#include "support.h"

namespace shortcode {
namespace {

constexpr auto kSchemes = std::to_array<std::string_view>({"http", "https", "mailto"});

// The buffer is no larger than promised, so the address sanitizer checks the promise.
std::string canonical(std::string_view url) {
  std::vector<char> buffer(url.size() + kCanonicalGrowth);
  return std::string(canonicalize(url, buffer));
}

// Case aside, only a default port may go and a slash may come, both where the host ends.
void check_changes(std::string_view url) {
  const std::string form = canonical(url);
  const size_t slashes = url.find("://");
  if (slashes == std::string_view::npos || url.find(':') != slashes) {
    REQUIRE(lowered(form) == lowered(url));
    return;
  }
  const size_t host_end = std::min(url.find_first_of("/?#", slashes + 3), url.size());
  const std::string_view rest = url.substr(host_end);
  REQUIRE(form.ends_with(rest));

  std::string origin = lowered(url.substr(0, host_end));
  if (origin.starts_with("http:") && origin.ends_with(":80")) {
    origin.resize(origin.size() - 3);
  } else if (origin.starts_with("https:") && origin.ends_with(":443")) {
    origin.resize(origin.size() - 4);
  }
  const std::string kept = lowered(form.substr(0, form.size() - rest.size()));
  REQUIRE(kept == origin || (kept == origin + "/" && !rest.starts_with('/')));
}

void check_accepted(std::string_view url, Encoding encoding) {
  REQUIRE(std::ranges::none_of(url, [](unsigned char c) { return std::iscntrl(c) != 0; }));
  const std::string form = canonical(url);
  REQUIRE(form.starts_with("http://") || form.starts_with("https://") ||
          form.starts_with("mailto:"));
  REQUIRE(!form.starts_with("http:///") && !form.starts_with("https:///"));
  REQUIRE(canonical(form) == form);

  // Without its default port, "http://http:80//a" reads as a doubled scheme.
  const UrlParts parts = split_url(url);
  if (!parts.rest.starts_with("//")) REQUIRE(!find_url_fault(form, kSchemes, encoding));
  if (form.starts_with("mailto:")) return;

  const std::string_view host = split_authority(parts.authority).host;
  REQUIRE(!host.empty() && !host.starts_with('.') && host.find("..") == std::string_view::npos);
  REQUIRE(find_url_fault("http://" + std::string(url), kSchemes, encoding).has_value());
}

void check_url(std::string_view input) {
  check_changes(input);
  for (const Encoding encoding : {Encoding::utf8, Encoding::other}) {
    const std::string_view url = trim_space(input, encoding);
    REQUIRE(trim_space(url, encoding) == url);
    const auto fault = find_url_fault(url, kSchemes, encoding);
    if (!fault) {
      check_accepted(url, encoding);
    } else if (fault->kind != UrlFault::Kind::malformed) {
      REQUIRE(url.find(fault->culprit) != std::string_view::npos);
    }
  }
}

}  // namespace
}  // namespace shortcode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shortcode::check_url(shortcode::as_text(data, size));
  return 0;
}
