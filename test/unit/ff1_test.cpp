#include "core/crypto.h"

#include <gtest/gtest.h>

#include <openssl/evp.h>

#include "big_number.h"
#include "support.h"

namespace shortcode {
namespace {

using ByteString = std::vector<uint8_t>;

ByteString sample_key() {
  return from_hex("2B7E151628AED2A6ABF7158809CF4F3C");
}

ByteString joined(std::initializer_list<ByteString> pieces) {
  ByteString whole;
  for (const ByteString& piece : pieces) whole.insert(whole.end(), piece.begin(), piece.end());
  return whole;
}

ByteString last_cbc_block(const ByteString& key, ByteString message) {
  const std::string name = "AES-" + std::to_string(8 * key.size()) + "-CBC";
  const ByteString zeros(16);
  int size = static_cast<int>(message.size());
  EVP_CIPHER_CTX* cipher = EVP_CIPHER_CTX_new();
  EVP_EncryptInit(cipher, EVP_get_cipherbyname(name.c_str()), key.data(), zeros.data());
  EVP_EncryptUpdate(cipher, message.data(), &size, message.data(), size);
  EVP_CIPHER_CTX_free(cipher);
  return {message.end() - 16, message.end()};
}

// FF1 step by step, with the standard's names, for halves that one block of output covers.
std::string reference_encrypt(const ByteString& key, const ByteString& tweak,
                              std::string_view symbols, const std::string& code) {
  const auto bytes = [](const BigNumber& number, int size) { return number.to_bytes(size); };
  const BigNumber radix = symbols.size();
  const size_t u = code.size() / 2;
  const size_t v = code.size() - u;
  std::string left = code.substr(0, u);
  std::string right = code.substr(u);
  const int b = (radix.power(v) - 1).count_bytes();
  const int d = 4 * ((b + 3) / 4) + 4;
  const ByteString p = joined({{1, 2, 1},
                               bytes(radix, 3),
                               {10},
                               bytes(u % 256, 1),
                               bytes(code.size(), 4),
                               bytes(tweak.size(), 4)});
  for (int i = 0; i < 10; ++i) {
    const ByteString q = joined({tweak, ByteString((-tweak.size() - b - 1) % 16), bytes(i, 1),
                                 bytes(BigNumber::from_symbols(right, symbols), b)});
    const ByteString r = last_cbc_block(key, joined({p, q}));
    const BigNumber y = BigNumber::from_bytes(std::span(r).first(d));
    const size_t m = i % 2 == 0 ? u : v;
    const BigNumber c = (BigNumber::from_symbols(left, symbols) + y) % radix.power(m);
    left = right;
    right = c.to_symbols(m, symbols);
  }
  return left + right;
}

TEST(Ff1, ScrambledNumberIsPinned) {
  const Alphabet decimal = alphabet_of_size(10);
  std::string code = encoded(decimal, 123456789, 10);
  ASSERT_TRUE(ff1::encrypt(sample_key(), {}, decimal, code));
  EXPECT_EQ(code, "2433477484");
  ASSERT_TRUE(ff1::decrypt(sample_key(), {}, decimal, code));
  EXPECT_EQ(decimal.decode(code), 123456789U);
}

TEST(Ff1, IsAPermutationOfAWholeDomainAndDecryptInvertsIt) {
  const Alphabet decimal = alphabet_of_size(10);
  const ByteString key = sample_key();
  std::vector<bool> seen(1'000'000);
  int unmoved = 0;
  for (uint64_t number = 0; number < seen.size(); ++number) {
    std::string code = encoded(decimal, number, 6);
    ASSERT_TRUE(ff1::encrypt(key, {}, decimal, code));
    const uint64_t image = decimal.decode(code).value();
    ASSERT_FALSE(seen.at(image)) << number;
    seen[image] = true;
    if (image == number) ++unmoved;
    ASSERT_TRUE(ff1::decrypt(key, {}, decimal, code));
    ASSERT_EQ(decimal.decode(code), number);
  }
  EXPECT_LT(unmoved, 12);  // a random permutation leaves one, on average
}

TEST(Ff1, FollowsTheStandardForEveryAlphabetKeySizeAndLength) {
  Dice dice;
  for (int size = 2; size <= Alphabet::kMaxSize; ++size) {
    const Alphabet alphabet = alphabet_of_size(size);
    const int shortest = ff1::min_length(alphabet);
    const int longest = ff1::max_length(alphabet);
    for (const int length : {shortest, shortest + 1, dice.between(shortest, longest),
                             dice.between(shortest, longest), longest - 1, longest}) {
      const ByteString key = dice.bytes(size_t{8} * dice.between(2, 4));
      const ByteString tweak = dice.bytes(dice.between(0, 40));
      const std::string plain = dice.text(alphabet.symbols(), length, length);
      std::string code = plain;
      ASSERT_TRUE(ff1::encrypt(key, tweak, alphabet, code));
      ASSERT_EQ(code, reference_encrypt(key, tweak, alphabet.symbols(), plain)) << size;
      ASSERT_TRUE(ff1::decrypt(key, tweak, alphabet, code));
      ASSERT_EQ(code, plain);
    }
  }
}

TEST(Ff1, KeysThatShareAPrefixAreNotConfused) {
  const Alphabet decimal = alphabet_of_size(10);
  for (const size_t size : {32, 16, 24, 16, 32}) {
    const ByteString key(size);
    std::string code = "123456";
    ASSERT_TRUE(ff1::encrypt(key, {}, decimal, code));
    EXPECT_EQ(code, reference_encrypt(key, {}, decimal.symbols(), "123456")) << size;
  }
}

TEST(Ff1, RefusesKeysOfOtherSizes) {
  std::string code = "123456";
  for (const size_t size : {0, 15, 17, 33, 64}) {
    EXPECT_FALSE(ff1::is_key_size(size));
    EXPECT_FALSE(ff1::encrypt(ByteString(size), {}, alphabet_of_size(10), code));
    EXPECT_FALSE(ff1::decrypt(ByteString(size), {}, alphabet_of_size(10), code));
  }
  EXPECT_EQ(code, "123456");
}

TEST(Ff1, LengthsRunFromAMillionCodesToHalvesOf96Bits) {
  for (int size = 2; size <= Alphabet::kMaxSize; ++size) {
    const Alphabet alphabet = alphabet_of_size(size);
    EXPECT_GE(alphabet.count_codes(ff1::min_length(alphabet)), 1'000'000U);
    EXPECT_LT(alphabet.count_codes(ff1::min_length(alphabet) - 1), 1'000'000U);
    EXPECT_EQ(ff1::max_length(alphabet), 2 * static_cast<int>(96 / std::log2(size)));
  }
}

}  // namespace
}  // namespace shortcode
