#include "pg/support/random.h"

#include "pg/postgres.h"

namespace shortcode {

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

}  // namespace shortcode
