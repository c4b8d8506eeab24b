// Uniform random codes from a buffered source of random bytes.
#pragma once

#include "core/alphabet.h"

namespace shortcode {

class RandomBytes {
 public:
  using Source = void (*)(std::span<uint8_t>);

  explicit constexpr RandomBytes(Source source) : source_(source) {}

  uint8_t next() {
    if (left_ == 0) {
      source_(buffer_);
      left_ = buffer_.size();
    }
    return buffer_[--left_];
  }

  void draw_code(const Alphabet& alphabet, std::span<char> code) {
    for (char& symbol : code) {
      do {
        symbol = alphabet.pick(next());
      } while (symbol == 0);
    }
  }

  void discard() { left_ = 0; }

 private:
  Source source_;
  size_t left_ = 0;
  std::array<uint8_t, 2048> buffer_{};
};

}  // namespace shortcode
