// Codes cut from the SHA-256 of the canonical URL. Stored codes depend on the formula.
#include "pg/strategies/drawing.h"
#include "pg/support/crypto.h"
#include "pg/support/random.h"

namespace shortcode {
namespace {

constexpr int kClashesBeforeRandom = 4;

void propose(Space& space, Requests requests) {
  for (Request* request : requests) {
    // Every tenant's copy of a popular URL meets the same clashes, which say nothing of the fill.
    if (request->is_reusable && request->clashes <= kClashesBeforeRandom &&
        request->length < space.growth.max_length) {
      request->clashes_at_length = 0;
    }
  }
  drawing::choose_lengths(space, requests);
  for (Request* request : requests) {
    CHECK_FOR_INTERRUPTS();
    const std::span<char> code = request->candidate(request->length);
    if (request->is_reusable && request->clashes < kClashesBeforeRandom) {
      spell_digest(url_digest(request->url, request->candidates), space.alphabet, code);
    } else {
      backend_random().draw_code(space.alphabet, code);
    }
  }
}

}  // namespace

const Strategy kHash = {.name = "hash",
                        .propose = propose,
                        .catch_up = drawing::recount,
                        .progress = drawing::progress,
                        .needs_url = true};

}  // namespace shortcode
