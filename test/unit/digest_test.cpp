#include "core/crypto.h"

#include <gtest/gtest.h>

#include "big_number.h"
#include "support.h"

namespace shortcode {
namespace {

std::vector<uint8_t> hash_of(std::string_view message) {
  const Digest digest = sha256(message).value();
  return {digest.begin(), digest.end()};
}

TEST(Digest, IsSha256) {
  EXPECT_EQ(hash_of(""),
            from_hex("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"));
  EXPECT_EQ(hash_of("abc"),
            from_hex("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"));
}

TEST(Digest, CodeIsPinned) {
  std::string code(6, ' ');
  spell_digest(sha256("https://example.com/").value(), alphabet_named("unambiguous"), code);
  EXPECT_EQ(code, "52h4qz");
}

TEST(Digest, CodeIsTheRemainderOfTheWholeNumber) {
  Dice dice;
  for (int i = 0; i < 1000; ++i) {
    const Alphabet alphabet = alphabet_of_size(dice.between(2, 64));
    const Digest digest = sha256(std::to_string(i)).value();
    std::string code(dice.between(1, i % 10 == 0 ? 255 : 12), ' ');
    spell_digest(digest, alphabet, code);
    const BigNumber rest =
        BigNumber::from_bytes(digest) % BigNumber(alphabet.size()).power(code.size());
    ASSERT_EQ(code, rest.to_symbols(code.size(), alphabet.symbols()));
  }
}

}  // namespace
}  // namespace shortcode
