#include "core/digest.h"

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

}  // namespace shortcode
