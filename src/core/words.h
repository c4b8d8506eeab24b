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

  // Where the earliest-ending word inside the code ends. Every code with that prefix holds it too.
  [[nodiscard]] std::optional<size_t> find_fragment_end(std::string_view code) const;

 private:
  static constexpr size_t kFilterBits = 15;
  using Filter = std::bitset<1U << kFilterBits>;

  static size_t hash_of(uint64_t tail, size_t size);
  [[nodiscard]] bool search(std::string_view text) const;
  [[nodiscard]] bool ends_in_word(std::string_view text, uint64_t tail) const;

  std::span<std::string_view> words_;
  size_t shortest_ = SIZE_MAX;
  size_t longest_ = 0;
  uint64_t ending_mask_ = 0;
  Filter endings_;  // the words' last three characters, which rule out most places in a code
  Filter hashes_;   // of whole words, which rule out most of the rest with no search
};

}  // namespace shortcode
