// A picture of a stored code, such as SUMMER-####-###?, and reading such a code as people type it.
#pragma once

#include "core/alphabet.h"
#include "core/code.h"
#include "core/trim.h"

namespace shortcode {

// The check symbol catches any single wrong symbol. In an alphabet of more than two symbols, it
// also catches any swap of neighbours. Printed codes and clients depend on this arithmetic, so it
// must never change. All of `symbols` must be in the alphabet.
char check_symbol(const Alphabet& alphabet, std::string_view symbols);

struct FormatFault {
  enum class Kind {
    too_long,
    bad_character,
    repeated_mark,
    symbol_after_check,
    no_symbols,
    separator_in_alphabet,
    bad_column,
    column_with_star,
  };
  Kind kind;
  size_t offset;  // of the character, in the picture
};

// A code's length counts the symbols for # and *. Its size counts every character.
//
// A picture may start with a {column}. Each code then starts with a prefix, which is its row's
// value in that column.
class Format {
 public:
  // Longer input is refused, however much of it is spaces and dashes.
  static constexpr size_t kMaxTypedBytes = 2048;

  static constexpr size_t kMaxPrefixSize = 32;

  // Codes that are nothing but their symbols.
  explicit Format(const Alphabet& alphabet) : Format("*", alphabet) {}

  // The picture must outlive the format.
  static std::variant<Format, FormatFault> parse(std::string_view picture,
                                                 const Alphabet& alphabet);

  // The name in the braces, which is empty if there are none, and the picture that follows them.
  [[nodiscard]] std::string_view column() const { return column_; }
  [[nodiscard]] std::string_view picture() const { return picture_; }

  [[nodiscard]] bool has_prefix() const { return !column_.empty(); }
  [[nodiscard]] bool has_check() const { return has_check_; }
  [[nodiscard]] bool grows() const { return grows_; }
  [[nodiscard]] int least_length() const { return least_length_; }

  // These two sizes leave out any prefix.
  [[nodiscard]] int size_for(int length) const { return length + extra_size_; }
  [[nodiscard]] int length_for(size_t size) const { return static_cast<int>(size) - extra_size_; }

  [[nodiscard]] int length_of(std::string_view code) const {
    return length_for(without_prefix(code).size());
  }

  // Rewrites a column's value in the alphabet's letter case. Returns false if the value cannot be a
  // prefix.
  [[nodiscard]] bool make_prefix(std::span<char> value) const;

  // Moves the symbols at the start of `code` to their places in the picture, and adds the fixed
  // text and the check symbol. `code` has no prefix, and its size is one that the picture allows.
  void arrange(std::span<char> code) const;

  // Returns the symbols of a code that fits the picture, with the check symbol last. The result may
  // point into `buffer`, and so may `code`.
  [[nodiscard]] std::string_view symbols_in(std::string_view code, CodeBuffer& buffer) const;

  // The code as it would be stored, or nothing if the text does not fit.
  [[nodiscard]] std::optional<std::string_view> read(std::string_view typed, Encoding encoding,
                                                     CodeBuffer& buffer) const;

 private:
  Format(std::string_view picture, const Alphabet& alphabet);

  [[nodiscard]] std::string_view without_prefix(std::string_view code) const {
    return has_prefix() ? code.substr(code.size() - std::min(code.size(), picture_.size())) : code;
  }

  // Returns the picture's character for this offset in a code of this size. Every position that the
  // * expands to gives '*'.
  [[nodiscard]] char mark_at(size_t offset, size_t size) const;

  [[nodiscard]] char read_symbol(char typed) const;

  // Reads text that has neither a prefix nor separators. Returns the size of the code, or 0.
  [[nodiscard]] size_t read_squeezed(std::string_view text, std::span<char> code) const;

  Alphabet alphabet_;
  std::string_view column_;
  std::string_view picture_;
  size_t star_;  // the offset of the *, or the picture's size if there is none
  bool grows_;
  bool has_check_;
  int least_length_;
  int extra_size_;
};

}  // namespace shortcode
