#include "core/url.h"

#include <arpa/inet.h>

#include <bit>

#include "core/code.h"

namespace shortcode {
namespace {

// The characters beyond ASCII that need care in a host. Each set is written like the inside of a
// regular expression's brackets, because scripts/portable copies it into one.

// A browser reads a host as if these were not there.
constexpr std::u32string_view kSkipped = U"\u00ad\u200b\u2060\ufeff";

constexpr std::u32string_view kSpaces = U"\u00a0\u1680\u2000-\u200a\u2028-\u2029\u202f\u205f\u3000";

// Direction marks, fillers and other signs that only steer how text is laid out.
constexpr std::u32string_view kFormatting =
    U"\u0600-\u0605\u061c\u06dd\u070f\u0890-\u0891\u08e2\u115f-\u1160\u17b4-\u17b5\u180e"
    U"\u200e-\u200f\u202a-\u202e\u2061-\u2063\u2065-\u206f\u2ff0-\u2fff\u3164\u31ef\uffa0"
    U"\U000110bd\U000110cd\U00013430-\U0001343f\U0001d173-\U0001d17a";

// IDNA turns these into text with a space, a dot or a delimiter in it: U+2100 becomes "a/c".
constexpr std::u32string_view kPunctuation =
    U"\u00a8\u00af\u00b4\u00b8\u02d8-\u02dd\u037a\u0384-\u0385\u1fbd\u1fbf-\u1fc1\u1fcd-\u1fcf"
    U"\u1fdd-\u1fdf\u1fed-\u1fee\u1ffd-\u1ffe\u2017\u2024-\u2026\u203e\u2047-\u2049\u2100-\u2101"
    U"\u2105-\u2106\u2488-\u249b\u2a74\u309b-\u309c\u33c2\u33c7\u33d8\ufc5e-\ufc63\ufdfa-\ufdfb"
    U"\ufe12-\ufe13\ufe16\ufe19\ufe30\ufe47-\ufe4c\ufe52\ufe55-\ufe56\ufe5f\ufe64-\ufe65\ufe68"
    U"\ufe6a-\ufe70\ufe72\ufe74\ufe76\ufe78\ufe7a\ufe7c\ufe7e\uff01-\uff0c\uff0f\uff1a-\uff20"
    U"\uff3b-\uff3e\uff40\uff5b-\uff5d\uffe3\U0001f100";

// Controls, private use, noncharacters, tags, and the planes that have no characters.
constexpr std::u32string_view kNoText =
    U"\u0080-\u009f\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U00040000-\U000e00ff"
    U"\U000e01f0-\U0010ffff";

// A joiner may follow these. The last range stands for the historic scripts of India as a whole.
constexpr std::u32string_view kViramas =
    U"\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d3b-\u0d3c\u0d4d\u0dca\u0e3a\u0eba\u0f84"
    U"\u1039-\u103a\u1714-\u1715\u1734\u17d2\u1a60\u1b44\u1baa-\u1bab\u1bf2-\u1bf3\u2d7f\ua806"
    U"\ua82c\ua8c4\ua953\ua9c0\uaaf6\uabed\U00010a3f\U00011000-\U00011fff";

// Arabic and the other scripts whose letters join. A non-joiner may stand between two of these.
constexpr std::u32string_view kCursive =
    U"\u0610-\u08ff\u1807-\u18aa\ua840-\ua873\ufb50-\ufdff\ufe70-\ufefc\U00010ac0-\U00010fff"
    U"\U0001e900-\U0001e94b";

constexpr bool set_contains(std::u32string_view set, char32_t c) {
  while (!set.empty()) {
    const size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    if (c >= set[0] && c <= set[last]) return true;
    set.remove_prefix(last + 1);
  }
  return false;
}

// One sentence for the user, with no full stop.
using Complaint = std::optional<std::string_view>;

constexpr size_t kMaxLabelLength = 63;
constexpr size_t kMaxNameLength = 253;
constexpr char32_t kUndecodable = 0xfffd;
constexpr char32_t kNonJoiner = 0x200c;
constexpr char32_t kJoiner = 0x200d;

// Stands in for any letter beyond ASCII. Like such a letter, it is valid in a name but not in a
// number.
constexpr char kForeignLetter = '_';

std::optional<uint32_t> parse_number(std::string_view digits, int base) {
  uint32_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

// Takes one byte, decoding a percent escape. The bytes are UTF-8 whatever the database's encoding,
// because percent escapes always hold UTF-8.
unsigned char take_byte(std::string_view& text, Encoding encoding) {
  if (const auto escaped = take_percent_escape(text)) return *escaped;
  const unsigned char byte = to_byte(text.front());
  text.remove_prefix(1);
  return byte < 0x80 || encoding == Encoding::utf8 ? byte : kForeignLetter;
}

char32_t take_character(std::string_view& text, Encoding encoding) {
  const unsigned char first = take_byte(text, encoding);
  if (first < 0x80) return first;
  if (first < 0xc2 || first > 0xf4) return kUndecodable;
  const int size = std::countl_one(first);
  char32_t character = first & (0x7f >> size);
  for (int i = 1; i < size; ++i) {
    const unsigned char next = text.empty() ? 0 : take_byte(text, encoding);
    if ((next & 0xc0) != 0x80) return kUndecodable;
    character = character << 6 | (next & 0x3f);
  }
  const bool is_overlong = (size == 3 && character < 0x800) || (size == 4 && character < 0x10000);
  const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
  return is_overlong || is_surrogate || character > 0x10ffff ? kUndecodable : character;
}

// Takes the next character that a browser does not skip, or nothing at the end of the text.
std::optional<char32_t> take_significant(std::string_view& text, Encoding encoding) {
  while (!text.empty()) {
    const char32_t c = take_character(text, encoding);
    if (c < 0x80 || !set_contains(kSkipped, c)) return c;
  }
  return std::nullopt;
}

// The ASCII that a browser reads in this character's place.
char read_as_ascii(char32_t c) {
  if (c < 0x80) return static_cast<char>(c);
  if (c >= 0xff01 && c <= 0xff5e) return static_cast<char>(c - 0xff01 + '!');  // full-width forms
  if (c == 0x3002 || c == 0xff61) return '.';                                  // ideographic stops
  if (set_contains(kSpaces, c)) return ' ';
  const bool is_refused =
      set_contains(kFormatting, c) || set_contains(kPunctuation, c) || set_contains(kNoText, c);
  return is_refused ? '?' : kForeignLetter;
}

// A joiner is allowed only where it can change how the letters around it look.
bool is_stray_joiner(char32_t before, char32_t c, std::string_view rest, Encoding encoding) {
  if ((c != kJoiner && c != kNonJoiner) || set_contains(kViramas, before)) return false;
  return c == kJoiner || !set_contains(kCursive, before) ||
         !set_contains(kCursive, take_significant(rest, encoding).value_or(0));
}

bool is_name_character(char c) {
  return is_code_character(c) || c == '.' || c == '~';
}

bool has_hex_prefix(std::string_view label) {
  return label.size() >= 2 && label[0] == '0' && to_lower(label[1]) == 'x';
}

// A browser takes such a host for an IPv4 address, and never looks it up as a name.
bool ends_in_number(std::string_view name) {
  const std::string_view last = name.substr(name.rfind('.') + 1);
  if (!has_hex_prefix(last)) return std::ranges::all_of(last, is_digit);
  return last.find_first_not_of("0123456789abcdefABCDEF", 2) == std::string_view::npos;
}

std::optional<uint32_t> parse_ipv4_number(std::string_view label) {
  if (has_hex_prefix(label)) return label.size() == 2 ? 0 : parse_number(label.substr(2), 16);
  return parse_number(label, label.starts_with('0') ? 8 : 10);
}

// The last number fills all the bytes that are left, so 127.1 is 127.0.0.1.
bool is_ipv4(std::string_view name) {
  for (int bytes_left = 4; bytes_left > 0; --bytes_left) {
    const size_t dot = name.find('.');
    const auto number = parse_ipv4_number(name.substr(0, dot));
    if (!number) return false;
    if (dot == std::string_view::npos) return *number < uint64_t{1} << (8 * bytes_left);
    if (*number > 255) return false;
    name.remove_prefix(dot + 1);
  }
  return false;
}

bool is_bracketed_ipv6(std::string_view host) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (!host.ends_with(']') || host.size() - 2 >= terminated.size()) return false;
  host.copy(terminated.data(), host.size() - 2, 1);
  in6_addr address;
  return inet_pton(AF_INET6, terminated.data(), &address) == 1;
}

Complaint find_label_fault(std::string_view name) {
  for (;;) {
    const size_t length = std::min(name.find('.'), name.size());
    if (length == 0) return "The host starts with a dot, or has two dots in a row";
    if (length > kMaxLabelLength) return "A part of the host is longer than 63 characters";
    if (length == name.size()) return std::nullopt;
    name.remove_prefix(length + 1);
  }
}

Complaint find_name_fault(std::string_view host, Encoding encoding, char32_t& culprit) {
  constexpr std::string_view kTooLong = "The host is longer than 253 characters";
  std::array<char, kMaxNameLength + 1> buffer;  // a final dot does not count
  size_t size = 0;
  char32_t before = 0;
  while (const auto c = take_significant(host, encoding)) {
    const char ascii = read_as_ascii(*c);
    if (!is_name_character(ascii) || is_stray_joiner(before, *c, host, encoding)) {
      culprit = *c;
      if (ascii == ' ') return "There is a space in the host";
      if (ascii == kForeignLetter) return "The host has an invisible joiner where none can stand";
      return "The host has a character that no host name can have";
    }
    if (size == buffer.size()) return kTooLong;
    buffer[size++] = ascii;
    before = *c;
  }

  std::string_view name(buffer.data(), size);
  if (name.empty()) return "The host has only invisible characters";
  if (name.find_first_not_of('.') == std::string_view::npos) return "The host has only dots";
  if (name.ends_with('.')) name.remove_suffix(1);
  if (name.size() > kMaxNameLength) return kTooLong;
  if (const Complaint complaint = find_label_fault(name)) return complaint;
  if (ends_in_number(name) && !is_ipv4(name)) {
    return "The host ends in a number, but is not an IPv4 address";
  }
  return std::nullopt;
}

// Follows the host parser of the WHATWG URL Standard, and also refuses what DNS cannot look up.
// Without the tables of IDNA, it refuses only the characters in the sets above, and gives the
// others the benefit of the doubt. If one character is at fault, it is put in `culprit`.
Complaint find_host_fault(std::string_view host, Encoding encoding, char32_t& culprit) {
  if (!host.starts_with('[')) return find_name_fault(host, encoding, culprit);
  if (is_bracketed_ipv6(host)) return std::nullopt;
  return "The host starts with a bracket, but is not an IPv6 address";
}

Complaint find_port_fault(std::string_view port) {
  if (port.empty()) return std::nullopt;
  const uint32_t number = parse_number(port, 10).value_or(0);
  if (number >= 1 && number <= 65535) return std::nullopt;
  return "The port is not a number from 1 to 65535";
}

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
  return !parts.has_authority && is_number(port) && port.size() <= 5;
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

std::string_view without_default_port(std::string_view scheme, std::string_view host) {
  if (equal_ignoring_case(scheme, "http") && host.ends_with(":80")) {
    host.remove_suffix(3);
  } else if (equal_ignoring_case(scheme, "https") && host.ends_with(":443")) {
    host.remove_suffix(4);
  }
  return host;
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
