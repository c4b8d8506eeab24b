#include "core/words.h"

#include <algorithm>

#include "core/code.h"

namespace shortcode {
namespace {

// A tail is the last characters of a text, five bits each, with the very last lowest.
constexpr size_t kBitsEach = 5;
constexpr size_t kLongestTail = 12;
constexpr size_t kLongestEnding = 3;

// The low five bits of a letter are the same in both cases.
uint64_t append_to_tail(uint64_t tail, char c) {
  return tail << kBitsEach | (to_byte(c) & 31U);
}

uint64_t tail_of(std::string_view text) {
  uint64_t tail = 0;
  for (const char c : text) tail = append_to_tail(tail, c);
  return tail;
}

uint64_t mask_of_last(size_t characters) {
  return (uint64_t{1} << (kBitsEach * std::min(characters, kLongestTail))) - 1;
}

}  // namespace

WordList::WordList(std::span<std::string_view> words) : words_(words) {
  std::ranges::sort(words_);
  for (const std::string_view word : words_) {
    shortest_ = std::min(shortest_, word.size());
    longest_ = std::max(longest_, word.size());
  }
  static_assert(kBitsEach * kLongestEnding <= kFilterBits);
  ending_mask_ = mask_of_last(std::min(shortest_, kLongestEnding));
  for (const std::string_view word : words_) {
    const uint64_t tail = tail_of(word);
    endings_[tail & ending_mask_] = true;
    hashes_[hash_of(tail, word.size())] = true;
  }
}

size_t WordList::hash_of(uint64_t tail, size_t size) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return (tail & mask_of_last(size)) * kGoldenRatio >> (64 - kFilterBits);
}

bool WordList::search(std::string_view text) const {
  return std::ranges::binary_search(
      words_, text, [](std::string_view a, std::string_view b) { return compare_codes(a, b) < 0; });
}

bool WordList::contains(std::string_view code) const {
  if (code.size() < shortest_ || code.size() > longest_) return false;
  return hashes_[hash_of(tail_of(code), code.size())] && search(code);
}

bool WordList::ends_in_word(std::string_view text, uint64_t tail) const {
  for (size_t size = shortest_; size <= std::min(longest_, text.size()); ++size) {
    if (hashes_[hash_of(tail, size)] && search(text.substr(text.size() - size))) return true;
  }
  return false;
}

std::optional<size_t> WordList::find_fragment_end(std::string_view code) const {
  if (code.size() < shortest_) return std::nullopt;
  uint64_t tail = tail_of({code.data(), shortest_ - 1});
  for (size_t end = shortest_; end <= code.size(); ++end) {
    tail = append_to_tail(tail, code[end - 1]);
    if (endings_[tail & ending_mask_] && ends_in_word({code.data(), end}, tail)) return end;
  }
  return std::nullopt;
}

}  // namespace shortcode
