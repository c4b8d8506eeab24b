#include "core/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

namespace shortcode {

std::optional<Digest> sha256(std::string_view message) {
  // Finding the algorithm costs more than hashing a URL, so it is kept for the process's life.
  static EVP_MD* algorithm = nullptr;
  if (algorithm == nullptr) algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  Digest digest;
  if (algorithm == nullptr ||
      EVP_Digest(message.data(), message.size(), digest.data(), nullptr, algorithm, nullptr) != 1) {
    return std::nullopt;
  }
  return digest;
}

void spell_digest(Digest digest, const Alphabet& alphabet, std::span<char> code) {
  const auto radix = static_cast<unsigned>(alphabet.size());
  for (size_t i = code.size(); i > 0; --i) {
    unsigned remainder = 0;
    for (uint8_t& byte : digest) {
      const unsigned dividend = remainder << 8U | byte;
      byte = static_cast<uint8_t>(dividend / radix);
      remainder = dividend % radix;
    }
    code[i - 1] = alphabet.symbol(remainder);
  }
}

namespace ff1 {
namespace {

constexpr int kRounds = 10;
constexpr size_t kBlockSize = 16;
constexpr uint64_t kMinDomain = 1'000'000;
constexpr Uint128 kMaxHalfDomain = Uint128{1} << 96U;

const EVP_CIPHER* aes_for(Bytes key) {
  if (key.size() == 16) return EVP_aes_128_ecb();
  return key.size() == 24 ? EVP_aes_192_ecb() : EVP_aes_256_ecb();
}

// The process keeps one context and its last key, because setting a key costs more than all ten
// rounds.
EVP_CIPHER_CTX* keyed_cipher(Bytes key) {
  static EVP_CIPHER_CTX* cipher = nullptr;
  static std::array<uint8_t, 32> loaded_key;
  static size_t loaded_size = 0;

  if (!is_key_size(key.size())) return nullptr;
  if (loaded_size == key.size() && CRYPTO_memcmp(loaded_key.data(), key.data(), loaded_size) == 0) {
    return cipher;
  }
  loaded_size = 0;
  if (cipher == nullptr) cipher = EVP_CIPHER_CTX_new();
  if (cipher == nullptr ||
      EVP_EncryptInit_ex(cipher, aes_for(key), nullptr, key.data(), nullptr) != 1) {
    return nullptr;
  }
  std::ranges::copy(key, loaded_key.begin());
  loaded_size = key.size();
  return cipher;
}

// The standard's PRF. A copy continues from the same state, so the rounds can share a prefix.
class CbcMac {
 public:
  explicit CbcMac(EVP_CIPHER_CTX* cipher) : cipher_(cipher) {}

  // Appends a number as `size` big-endian bytes.
  void add(Uint128 number, size_t size = 1) {
    for (size_t i = size; i > 0; --i) {
      block_[used_++] ^= static_cast<uint8_t>(number >> (8 * (i - 1)));
      if (used_ < kBlockSize) continue;
      int written = 0;
      ok_ &= EVP_EncryptUpdate(cipher_, block_.data(), &written, block_.data(), kBlockSize) == 1;
      used_ = 0;
    }
  }

  [[nodiscard]] Uint128 leading_bytes(size_t size) const {
    Uint128 number = 0;
    for (size_t i = 0; i < size; ++i) number = number << 8U | block_[i];
    return number;
  }

  [[nodiscard]] bool ok() const { return ok_; }

 private:
  EVP_CIPHER_CTX* cipher_;
  std::array<uint8_t, kBlockSize> block_{};
  size_t used_ = 0;
  bool ok_ = true;
};

struct Half {
  Uint128 value = 0;
  Uint128 domain = 1;
};

Half read_half(const Alphabet& alphabet, std::span<const char> symbols) {
  Half half;
  for (const char symbol : symbols) {
    half.value = half.value * alphabet.size() + alphabet.digit(symbol);
    half.domain *= alphabet.size();
  }
  return half;
}

// Feeds in the standard's block P, and the part of its Q that is the same in every round.
CbcMac start_mac(EVP_CIPHER_CTX* cipher, Bytes tweak, int radix, size_t length, size_t half_bytes) {
  CbcMac mac(cipher);
  mac.add(0x010201, 3);
  mac.add(radix, 3);
  mac.add(kRounds);
  mac.add(length / 2);
  mac.add(length, 4);
  mac.add(tweak.size(), 4);
  for (const uint8_t byte : tweak) mac.add(byte);
  mac.add(0, (kBlockSize - (tweak.size() + half_bytes + 1) % kBlockSize) % kBlockSize);
  return mac;
}

enum class Direction { forward, backward };

bool run_rounds(Direction direction, Bytes key, Bytes tweak, const Alphabet& alphabet,
                std::span<char> code) {
  EVP_CIPHER_CTX* cipher = keyed_cipher(key);
  if (cipher == nullptr) return false;

  const std::span<char> left = code.first(code.size() / 2);
  const std::span<char> right = code.subspan(left.size());
  std::array halves{read_half(alphabet, left), read_half(alphabet, right)};
  size_t half_bytes = 0;
  for (Uint128 rest = halves[1].domain - 1; rest != 0; rest >>= 8U) ++half_bytes;
  const size_t mask_bytes = 4 * ((half_bytes + 3) / 4) + 4;
  const CbcMac prefix = start_mac(cipher, tweak, alphabet.size(), code.size(), half_bytes);

  // The standard swaps the halves after each round. Here they stay in place and are changed in
  // turn.
  for (int step = 0; step < kRounds; ++step) {
    const int round = direction == Direction::forward ? step : kRounds - 1 - step;
    Half& changed = halves[round % 2];
    CbcMac mac = prefix;
    mac.add(round);
    mac.add(halves[1 - round % 2].value, half_bytes);
    if (!mac.ok()) return false;
    const Uint128 mask = mac.leading_bytes(mask_bytes) % changed.domain;
    changed.value += direction == Direction::forward ? mask : changed.domain - mask;
    if (changed.value >= changed.domain) changed.value -= changed.domain;
  }
  alphabet.encode(halves[0].value, left);
  alphabet.encode(halves[1].value, right);
  return true;
}

}  // namespace

int min_length(const Alphabet& alphabet) {
  return alphabet.width_of(kMinDomain - 1);
}

int max_length(const Alphabet& alphabet) {
  int half = 0;
  for (Uint128 domain = alphabet.size(); domain <= kMaxHalfDomain; domain *= alphabet.size())
    ++half;
  return 2 * half;
}

bool encrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code) {
  return run_rounds(Direction::forward, key, tweak, alphabet, code);
}

bool decrypt(Bytes key, Bytes tweak, const Alphabet& alphabet, std::span<char> code) {
  return run_rounds(Direction::backward, key, tweak, alphabet, code);
}

}  // namespace ff1

}  // namespace shortcode
