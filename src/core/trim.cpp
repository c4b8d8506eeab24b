#include "core/trim.h"

namespace shortcode {
namespace {

// Unicode's white space, with the zero-width space and the byte order mark.
constexpr auto kWideSpaces = std::to_array<std::string_view>(
    {"\u0085", "\u00a0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
     "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200a",
     "\u200b", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000", "\ufeff"});

// What word processors and other keyboards make of a hyphen, and what copying from a page adds.
// NOLINTBEGIN(misc-misleading-bidirectional): they are written as escapes
constexpr auto kWideGaps = std::to_array<std::string_view>(
    {"\u00ad", "\u058a", "\u05be", "\u1400", "\u1806", "\u200c", "\u200d", "\u200e",
     "\u200f", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2015", "\u2043",
     "\u202a", "\u202b", "\u202c", "\u2060", "\u2066", "\u2067", "\u2068", "\u2069",
     "\u2212", "\u2e17", "\u2e1a", "\u2e3a", "\u2e3b", "\u2e40", "\u301c", "\u3030",
     "\u30a0", "\u30fc", "\ufe31", "\ufe32", "\ufe58", "\ufe63", "\uff0d"});
// NOLINTEND(misc-misleading-bidirectional)

// A range of characters whose UTF-8 differs only in the last byte, and the ASCII twin of the first.
struct Twins {
  std::string_view first;
  std::string_view last;
  char ascii;
};
constexpr auto kTwins = std::to_array<Twins>({
    {"\uff10", "\uff19", '0'},  // full-width
    {"\uff21", "\uff3a", 'A'},
    {"\uff41", "\uff5a", 'a'},
    {"\u0660", "\u0669", '0'},  // Arabic-Indic
    {"\u06f0", "\u06f9", '0'},  // the same, as Persian and Urdu write them
});

constexpr std::string_view kSentencePunctuation = ".,;:!?)/";

enum class End { front, back };

// The size of the white space character at one end of the text, or 0.
size_t space_at(End end, std::string_view text, Encoding encoding) {
  if (text.empty()) return 0;
  const char edge = end == End::front ? text.front() : text.back();
  if (edge == ' ' || (edge >= '\t' && edge <= '\r')) return 1;
  if (to_byte(edge) < 0x80 || encoding != Encoding::utf8) return 0;
  for (const std::string_view space : kWideSpaces) {
    if (end == End::front ? text.starts_with(space) : text.ends_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

std::string_view trim_space(std::string_view text, Encoding encoding) {
  while (const size_t size = space_at(End::front, text, encoding)) text.remove_prefix(size);
  while (const size_t size = space_at(End::back, text, encoding)) text.remove_suffix(size);
  return text;
}

std::optional<size_t> find_space_or_control(std::string_view text, Encoding encoding) {
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (control_character_at(rest, encoding) > 0 || space_at(End::front, rest, encoding) > 0)
      return i;
  }
  return std::nullopt;
}

size_t gap_at(std::string_view text, Encoding encoding) {
  if (text.starts_with('-') || text.starts_with('_')) return 1;
  for (const std::string_view gap : kWideGaps) {
    if (encoding == Encoding::utf8 && text.starts_with(gap)) return gap.size();
  }
  return space_at(End::front, text, encoding);
}

char take_as_ascii(std::string_view& text, Encoding encoding) {
  const char byte = text.front();
  if (encoding == Encoding::utf8 && to_byte(byte) >= 0x80) {
    for (const Twins& twins : kTwins) {
      const std::string_view character = text.substr(0, twins.first.size());
      if (character < twins.first || character > twins.last) continue;
      text.remove_prefix(character.size());
      return static_cast<char>(twins.ascii + (character.back() - twins.first.back()));
    }
  }
  text.remove_prefix(1);
  return byte;
}

std::optional<std::string_view> next_reading(std::string_view text, Encoding encoding) {
  const std::string_view trimmed = trim_space(text, encoding);
  if (trimmed.size() < text.size()) return trimmed;
  if (text.empty() || kSentencePunctuation.find(text.back()) == std::string_view::npos) {
    return std::nullopt;
  }
  return text.substr(0, text.size() - 1);
}

}  // namespace shortcode
