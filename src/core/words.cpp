#include "core/words.h"

#include <algorithm>

#include "core/code.h"

namespace shortcode {

WordList::WordList(std::span<std::string_view> words) : words_(words) {
  std::ranges::sort(words_);
  for (const std::string_view word : words_) {
    shortest_ = std::min(shortest_, word.size());
    longest_ = std::max(longest_, word.size());
  }
  for (const std::string_view word : words_) endings_[ending_of(word)] = true;
}

// The low five bits of a letter are the same in both cases.
size_t WordList::ending_of(std::string_view text) const {
  size_t ending = 0;
  for (size_t i = text.size() - std::min(shortest_, kEndingSize); i < text.size(); ++i)
    ending = ending << 5U | (to_byte(text[i]) & 31U);
  return ending;
}

bool WordList::contains(std::string_view code) const {
  return code.size() >= shortest_ && endings_[ending_of(code)] &&
         std::ranges::binary_search(words_, code, [](std::string_view a, std::string_view b) {
           return compare_codes(a, b) < 0;
         });
}

std::optional<size_t> WordList::find_fragment_end(std::string_view code) const {
  for (size_t end = shortest_; end <= code.size(); ++end) {
    if (!endings_[ending_of(code.substr(0, end))]) continue;
    for (size_t size = shortest_; size <= std::min(longest_, end); ++size) {
      if (contains(code.substr(end - size, size))) return end;
    }
  }
  return std::nullopt;
}

}  // namespace shortcode
