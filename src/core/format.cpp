#include "core/format.h"

#include <bit>

namespace shortcode {
namespace {

// For each k, the polynomial that defines GF(2^k). A size that is twice an odd number needs none.
constexpr std::array<unsigned, 7> kPolynomials = {0,        0,         0b111,     0b1011,
                                                  0b1'0011, 0b10'0101, 0b100'0011};

// For an alphabet of 2^k times an odd number of symbols, each value is split in two: its low k
// bits, taken in GF(2^k), and the rest, taken modulo the odd number. The sum is doubled after each
// symbol. Both 2 and 2 - 1 are invertible in both parts, so a wrong value or a swap always changes
// the sum.
unsigned check_by_doubling(const Alphabet& alphabet, std::string_view symbols) {
  const auto size = static_cast<unsigned>(alphabet.size());
  const auto bits = static_cast<unsigned>(std::countr_zero(size));
  const unsigned field = 1U << bits;
  const unsigned odd = size >> bits;
  unsigned low = 0;
  unsigned high = 0;
  for (const char symbol : symbols) {
    const auto value = static_cast<unsigned>(alphabet.digit(symbol));
    low = (low ^ (value & (field - 1))) << 1U;
    if (low >= field) low ^= kPolynomials[bits];
    if (odd > 1) high = 2 * (high + (value >> bits)) % odd;
  }
  return (odd - high) % odd * field + low;
}

// No weighted sum catches every swap if the alphabet's size is twice an odd number, so those sizes
// use Gumm's scheme. The lower half of the values stand for the rotations of a polygon, and the
// upper half for its reflections. Every second rotation is counted from the other end.
unsigned check_by_reflecting(const Alphabet& alphabet, std::string_view symbols) {
  const int half = alphabet.size() / 2;
  int sign = 1;
  int sum = 0;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const int value = alphabet.digit(symbols[i]);
    if (value >= half) {
      sum += sign * value;
      sign = -sign;
    } else {
      sum += sign * ((symbols.size() - i) % 2 == 1 ? half - 1 - value : value);
    }
  }
  return (-sign * sum % half + half) % half + (sign < 0 ? half : 0);
}

constexpr std::string_view kMarks = "#*?";
constexpr size_t kMaxColumnNameSize = 63;

constexpr bool is_mark(char c) {
  return std::ranges::count(kMarks, c) > 0;
}

constexpr bool is_separator(char c) {
  return c == '-' || c == '_';
}

size_t count_without_separators(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_separator);
}

// The characters that people take for this one.
constexpr std::string_view twins_of(char c) {
  switch (to_lower(c)) {
    case '0':
      return "oO";
    case 'o':
      return "0";
    case '1':
      return "iIlL";
    case 'i':
      return "1lL";
    case 'l':
      return "1iI";
    default:
      return "";
  }
}

constexpr bool looks_like(char typed, char fixed) {
  return to_lower(typed) == to_lower(fixed) ||
         twins_of(typed).find(fixed) != std::string_view::npos;
}

// Removes spaces, dashes and invisible marks. Returns nothing if the rest is longer than any code.
std::optional<std::string_view> squeeze(std::string_view typed, const Alphabet& alphabet,
                                        Encoding encoding, CodeBuffer& buffer) {
  typed = trim_space(typed, encoding);
  if (typed.size() > Format::kMaxTypedBytes) return std::nullopt;
  size_t size = 0;
  while (!typed.empty()) {
    const size_t gap = alphabet.digit(typed[0]) >= 0 ? 0 : gap_at(typed, encoding);
    if (gap == 0 && size == buffer.size()) return std::nullopt;
    if (gap == 0) buffer[size++] = take_as_ascii(typed, encoding);
    typed.remove_prefix(gap);
  }
  return std::string_view(buffer.data(), size);
}

}  // namespace

char check_symbol(const Alphabet& alphabet, std::string_view symbols) {
  return alphabet.symbol(alphabet.size() % 4 == 2 ? check_by_reflecting(alphabet, symbols)
                                                  : check_by_doubling(alphabet, symbols));
}

Format::Format(std::string_view picture, const Alphabet& alphabet)
    : alphabet_(alphabet),
      picture_(picture),
      star_(std::min(picture.find('*'), picture.size())),
      grows_(star_ < picture.size()),
      has_check_(picture.find('?') != std::string_view::npos),
      least_length_(static_cast<int>(std::ranges::count(picture, '#'))),
      extra_size_(static_cast<int>(picture.size()) - least_length_ - (grows_ ? 1 : 0)) {}

std::variant<Format, FormatFault> Format::parse(std::string_view picture,
                                                const Alphabet& alphabet) {
  using Kind = FormatFault::Kind;
  std::string_view column;
  if (picture.starts_with('{')) {
    const size_t end = picture.find('}');
    if (end == 1 || end > kMaxColumnNameSize + 1) return FormatFault{Kind::bad_column, 0};
    column = picture.substr(1, end - 1);
    picture.remove_prefix(end + 1);
  }
  const size_t start = column.empty() ? 0 : column.size() + 2;
  const size_t most = kMaxCodeLength - (column.empty() ? 0 : kMaxPrefixSize);
  if (picture.size() > most) return FormatFault{Kind::too_long, start + most};
  for (size_t i = 0; i < picture.size(); ++i) {
    const char c = picture[i];
    if (is_code_character(c)) continue;
    if (c == '{') return FormatFault{Kind::bad_column, start + i};
    if (!is_mark(c)) return FormatFault{Kind::bad_character, start + i};
    if (c != '#' && picture.find(c) < i) return FormatFault{Kind::repeated_mark, start + i};
    if (picture.find('?') < i) return FormatFault{Kind::symbol_after_check, start + i};
  }
  if (picture.find_first_of("#*") == std::string_view::npos)
    return FormatFault{Kind::no_symbols, 0};
  if (std::ranges::any_of(alphabet.symbols(), is_separator))
    return FormatFault{Kind::separator_in_alphabet, 0};
  Format format(picture, alphabet);
  format.column_ = column;
  if (format.has_prefix() && format.grows()) return FormatFault{Kind::column_with_star, 0};
  return format;
}

bool Format::make_prefix(std::span<char> value) const {
  if (value.empty() || value.size() > kMaxPrefixSize) return false;
  const bool has_lower = std::ranges::any_of(alphabet_.symbols(), is_lower);
  const bool has_upper = std::ranges::any_of(alphabet_.symbols(), is_upper);
  for (char& c : value) {
    if (!is_letter(c) && !is_digit(c)) return false;
    c = !has_lower ? to_upper(c) : !has_upper ? to_lower(c) : c;
  }
  return true;
}

char Format::mark_at(size_t offset, size_t size) const {
  if (offset < star_) return picture_[offset];
  const size_t from_end = size - offset;
  return from_end < picture_.size() - star_ ? picture_[picture_.size() - from_end] : '*';
}

// Works from the end, so that no symbol is overwritten before it has been moved.
void Format::arrange(std::span<char> code) const {
  if (extra_size_ <= 0) return;
  size_t left = length_for(code.size());
  if (has_check_) {
    code[left] = check_symbol(alphabet_, {code.data(), left});
    ++left;
  }
  for (size_t i = code.size(); i > 0; --i) {
    const char mark = mark_at(i - 1, code.size());
    code[i - 1] = is_mark(mark) ? code[--left] : mark;
  }
}

std::string_view Format::symbols_in(std::string_view code, CodeBuffer& buffer) const {
  code = without_prefix(code);
  const bool has_fixed_text = extra_size_ > (has_check_ ? 1 : 0);
  if (!has_fixed_text) return code;
  size_t count = 0;
  for (size_t i = 0; i < code.size(); ++i) {
    if (is_mark(mark_at(i, code.size()))) buffer[count++] = code[i];
  }
  return {buffer.data(), count};
}

// Returns the typed symbol, or else the only symbol that looks like it, or else 0.
char Format::read_symbol(char typed) const {
  int digit = alphabet_.digit(typed);
  if (digit >= 0) return alphabet_.symbol(digit);
  for (const char twin : twins_of(typed)) {
    const int other = alphabet_.digit(twin);
    if (other >= 0 && digit >= 0 && other != digit) return 0;
    digit = std::max(digit, other);
  }
  return digit >= 0 ? alphabet_.symbol(digit) : '\0';
}

size_t Format::read_squeezed(std::string_view text, std::span<char> code) const {
  // People may leave out the fixed text at the start, but not if the picture has a *. Such input
  // could not be told from a shorter code.
  const size_t whole = count_without_separators(picture_);
  const size_t first = !grows_ && text.size() != whole ? picture_.find_first_of(kMarks) : 0;
  const size_t size = grows_ ? picture_.size() - whole + text.size() : picture_.size();
  const bool has_right_size =
      grows_ ? length_for(size) >= std::max(least_length_, 1) && size <= code.size()
             : text.size() == count_without_separators(picture_.substr(first));
  if (!has_right_size) return 0;

  const char* next = text.data();
  for (size_t i = 0; i < size; ++i) {
    const char mark = code[i] = mark_at(i, size);
    if (i < first || is_separator(mark)) continue;
    if (is_mark(mark)) code[i] = read_symbol(*next);
    if (is_mark(mark) ? code[i] == 0 : !looks_like(*next, mark)) return 0;
    ++next;
  }
  return size;
}

std::optional<std::string_view> Format::read(std::string_view typed, Encoding encoding,
                                             CodeBuffer& buffer) const {
  CodeBuffer squeezed;
  const auto text = squeeze(typed, alphabet_, encoding, squeezed);
  if (!text) return std::nullopt;

  size_t prefix = 0;
  if (has_prefix()) {
    const size_t after_prefix = std::min(count_without_separators(picture_), text->size());
    prefix = text->copy(buffer.data(), text->size() - after_prefix);
    if (!make_prefix(std::span(buffer).first(prefix))) return std::nullopt;
  }
  const size_t size = read_squeezed(text->substr(prefix), std::span(buffer).subspan(prefix));
  if (size == 0) return std::nullopt;

  const std::string_view code(buffer.data(), prefix + size);
  if (!has_check_) return code;
  const std::string_view symbols = symbols_in(code, squeezed);
  if (check_symbol(alphabet_, symbols.substr(0, symbols.size() - 1)) != symbols.back())
    return std::nullopt;
  return code;
}

}  // namespace shortcode
