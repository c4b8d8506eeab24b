// Exact whole numbers of any size, on OpenSSL's BIGNUM.
#pragma once

#include <openssl/bn.h>

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shortcode {

class BigNumber {
 public:
  BigNumber(uint64_t value = 0) { BN_set_word(get(), value); }

  static BigNumber from_bytes(std::span<const uint8_t> big_endian) {
    BigNumber number;
    BN_bin2bn(big_endian.data(), static_cast<int>(big_endian.size()), number.get());
    return number;
  }

  static BigNumber from_symbols(std::string_view code, std::string_view symbols) {
    BigNumber number;
    for (const char c : code) number = number * symbols.size() + symbols.find(c);
    return number;
  }

  [[nodiscard]] std::vector<uint8_t> to_bytes(int size) const {
    std::vector<uint8_t> big_endian(size);
    BN_bn2binpad(get(), big_endian.data(), size);
    return big_endian;
  }

  // The lowest `length` digits.
  [[nodiscard]] std::string to_symbols(size_t length, std::string_view symbols) const {
    std::string code;
    const BigNumber rest = *this + 0;
    while (code.size() < length)
      code.insert(0, 1, symbols[BN_div_word(rest.get(), symbols.size())]);
    return code;
  }

  [[nodiscard]] int count_bytes() const { return BN_num_bytes(get()); }

  // The quotient of the leading 64 bits of each.
  [[nodiscard]] long double over(const BigNumber& divisor) const {
    return std::ldexp(leading_bits() / divisor.leading_bits(),
                      dropped_bits() - divisor.dropped_bits());
  }

  [[nodiscard]] BigNumber power(const BigNumber& exponent) const { return with(BN_exp, exponent); }
  BigNumber operator*(const BigNumber& other) const { return with(BN_mul, other); }
  BigNumber operator%(const BigNumber& other) const { return with(BN_nnmod, other); }
  BigNumber operator+(const BigNumber& other) const { return with(BN_add, other); }
  BigNumber operator-(const BigNumber& other) const { return with(BN_sub, other); }

 private:
  [[nodiscard]] BIGNUM* get() const { return number_.get(); }

  [[nodiscard]] int dropped_bits() const { return std::max(BN_num_bits(get()) - 64, 0); }

  [[nodiscard]] long double leading_bits() const {
    const BigNumber leading;
    BN_rshift(leading.get(), get(), dropped_bits());
    return BN_get_word(leading.get());
  }

  template <typename... Context>
  BigNumber with(int (*operation)(BIGNUM*, const BIGNUM*, const BIGNUM*, Context...),
                 const BigNumber& other) const {
    [[maybe_unused]] static BN_CTX* const context = BN_CTX_new();
    BigNumber result;
    operation(result.get(), get(), other.get(), Context{context}...);
    return result;
  }

  std::shared_ptr<BIGNUM> number_{BN_new(), BN_free};
};

}  // namespace shortcode
