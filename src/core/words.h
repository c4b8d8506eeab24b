// Codes that are not generated: reserved words, codes with a blocked fragment, and codes that a
// spreadsheet would change when it opens an export.
#pragma once

#include <bitset>

#include "core/code.h"

namespace shortcode {

class WordList {
 public:
  WordList() = default;

  // The words are in lower case and not empty. They are sorted in place, and must outlive the list.
  explicit WordList(std::span<std::string_view> words);

  // Whether the whole code is a word, in any case.
  [[nodiscard]] bool contains(std::string_view code) const;

  // Returns the offset at which the first word inside the code ends. Every code that is the same up
  // to there holds the word too.
  [[nodiscard]] std::optional<size_t> find_fragment_end(std::string_view code) const;

 private:
  static constexpr size_t kEndingSize = 3;

  [[nodiscard]] size_t ending_of(std::string_view text) const;

  std::span<std::string_view> words_;
  size_t shortest_ = SIZE_MAX;
  size_t longest_ = 0;

  // A filter on the last characters of the words, five bits each. It lets most positions in a code
  // skip the binary search.
  std::bitset<1U << (5 * kEndingSize)> endings_;
};

// The default lists decide which codes a hash or a counter yields, so a space keeps its own copy.
std::span<const std::string_view> default_reserved();

// The blocked words, with every spelling that swaps letters for the digits in words/digits.inc.
// Spellings with no letter left are omitted.
std::span<const std::string_view> default_blocked();

// The default lists of earlier releases, exactly as they were.
std::span<const std::string_view> blocked_in_1_1_0();
std::span<const std::string_view> blocked_in_1_0_0();

// Whether an English spreadsheet may read the text as a number, a date, a time or a truth value.
// It judges the shape and not the values, so 99feb99 counts too. Length is left to the caller.
bool reads_as_number_or_date(std::string_view code);

}  // namespace shortcode
