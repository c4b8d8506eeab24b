// Uniform random codes.
#include "pg/strategies/drawing.h"

namespace shortcode {
namespace by_random {

void propose(Generator& generator, Items items) {
  drawing::propose(generator, items, drawing::spell_at_random);
}

}  // namespace by_random

const Strategy kRandom = {.name = "random",
                          .on_load = drawing::on_load_random,
                          .propose = by_random::propose,
                          .takes_prefix = true,
                          .on_create = drawing::on_create,
                          .on_alter = drawing::on_alter,
                          .recount = drawing::recount,
                          .on_import = drawing::on_import,
                          .progress = drawing::progress};

}  // namespace shortcode
