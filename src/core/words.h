// Reserved words and blocked fragments.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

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

}  // namespace shortcode
