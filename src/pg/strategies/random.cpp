// Uniform random codes.
#include "pg/support/random.h"

#include "pg/strategies/drawing.h"

namespace shortcode {
namespace {

void propose(Space& space, Requests requests) {
  drawing::choose_lengths(space, requests);
  RandomBytes& random = backend_random();
  for (Request* request : requests) {
    random.draw_code(space.alphabet, request->candidate(request->length));
  }
}

}  // namespace

const Strategy kRandom = {.name = "random",
                          .propose = propose,
                          .catch_up = drawing::recount,
                          .progress = drawing::progress};

}  // namespace shortcode
