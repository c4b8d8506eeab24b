#include "core/url_host.h"

#include <arpa/inet.h>

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

#include "core/scanning.h"
#include "core/url_characters.h"

namespace shortcode {
namespace {

namespace sets = host_characters;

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
inline unsigned char take_byte(std::string_view& text, Encoding encoding) {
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
    if (c < 0x80 || !sets::contains(sets::kSkipped, c)) return c;
  }
  return std::nullopt;
}

// The ASCII that a browser reads in this character's place.
char read_as_ascii(char32_t c) {
  if (c < 0x80) return static_cast<char>(c);
  if (c >= 0xff01 && c <= 0xff5e) return static_cast<char>(c - 0xff01 + '!');  // full-width forms
  if (c == 0x3002 || c == 0xff61) return '.';                                  // ideographic stops
  if (sets::contains(sets::kSpaces, c)) return ' ';
  const bool is_refused = sets::contains(sets::kFormatting, c) ||
                          sets::contains(sets::kPunctuation, c) || sets::contains(sets::kNoText, c);
  return is_refused ? '?' : kForeignLetter;
}

// A joiner is allowed only where it can change how the letters around it look.
bool is_stray_joiner(char32_t before, char32_t c, std::string_view rest, Encoding encoding) {
  if ((c != kJoiner && c != kNonJoiner) || sets::contains(sets::kViramas, before)) return false;
  return c == kJoiner || !sets::contains(sets::kCursive, before) ||
         !sets::contains(sets::kCursive, take_significant(rest, encoding).value_or(0));
}

bool is_name_character(char c) {
  return is_letter(c) || c == '.' || is_digit(c) || c == '-' || c == '_' || c == '~';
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

}  // namespace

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

}  // namespace shortcode
