#include "pg/support/crypto.h"

#include "core/url.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

[[noreturn]] void report_failure(const char* algorithm) {
  ereport(ERROR, errcode(ERRCODE_SYSTEM_ERROR), errmsg("OpenSSL could not run %s", algorithm));
}

ff1::Bytes bytes_of(std::string_view key) {
  return {reinterpret_cast<const uint8_t*>(key.data()), key.size()};
}

}  // namespace

void fill_random(std::span<uint8_t> bytes) {
  if (!pg_strong_random(bytes.data(), bytes.size())) {
    ereport(ERROR, errcode(ERRCODE_SYSTEM_ERROR), errmsg("could not generate random bytes"));
  }
}

RandomBytes& backend_random() {
  static constinit RandomBytes bytes(fill_random);

  // A forked process must not draw what its parent buffered.
  static int owner = 0;
  if (owner != MyProcPid) {
    bytes.discard();
    owner = MyProcPid;
  }
  return bytes;
}

std::string_view canonical_url(std::string_view url) {
  return canonicalize(url, allocate<char>(url.size() + kCanonicalGrowth));
}

Digest url_digest(std::string_view url, int64_t salt) {
  const std::span<char> buffer = allocate<char>(url.size() + kCanonicalGrowth + MAXINT8LEN + 2);
  size_t size = canonicalize(url, buffer).copy(buffer.data(), buffer.size());
  if (salt != 0) {
    buffer[size++] = '\n';
    size += pg_lltoa(salt, &buffer[size]);
  }
  const auto digest = sha256({buffer.data(), size});
  pfree(buffer.data());
  if (!digest) report_failure("SHA-256");
  return *digest;
}

Datum bytea_of(const Digest& digest) {
  return text_of({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

void scramble(std::string_view key, const Alphabet& alphabet, std::span<char> code) {
  if (!ff1::encrypt(bytes_of(key), {}, alphabet, code)) report_failure("AES");
}

void unscramble(std::string_view key, const Alphabet& alphabet, std::span<char> code) {
  if (!ff1::decrypt(bytes_of(key), {}, alphabet, code)) report_failure("AES");
}

void check_scrambled_length(const char* name, int length, const Alphabet& alphabet) {
  const int shortest = ff1::min_length(alphabet);
  const int longest = ff1::max_length(alphabet);
  if (length >= shortest && length <= longest) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must be between %d and %d to scramble in this alphabet, not %d", name,
                 shortest, longest, length),
          length < shortest ? errdetail("FF1 needs at least a million possible codes.") : 0);
}

}  // namespace shortcode
