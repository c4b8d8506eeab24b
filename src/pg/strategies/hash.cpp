// Codes cut from the SHA-256 of the canonical URL. Stored codes depend on the formula.
#include "pg/strategies/drawing.h"
#include "pg/support/crypto.h"

namespace shortcode {
namespace by_hash {

constexpr int kClashesBeforeRandom = 4;

void on_load(Config& config) {
  require_node_below_nodes(config);
  config.reuse = true;
}

void on_validate(const Generator& generator, const Item& item) {
  if (item.has_url()) return;
  ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
          errmsg("fields must give \"%s\", from which space \"%s\" makes its codes",
                 generator.store.table.url.name, generator.config.name));
}

void spell(const Config& config, Item& item, std::span<char> code) {
  if (!item.is_reusable || item.attempts.clashes >= kClashesBeforeRandom) {
    return drawing::spell_at_random(config, item, code);
  }
  item.origin = Item::Origin::derived;
  spell_digest(url_digest(item.url, item.attempts.candidates), config.alphabet, code);
}

void propose(Generator& generator, Items items) {
  const Config& config = generator.config;
  for (Item* item : items) {
    // Every tenant's copy of a popular URL meets the same clashes. They do not show that the length
    // is full, so they must not make the space grow.
    if (item->is_reusable && item->attempts.clashes <= kClashesBeforeRandom &&
        item->attempts.length < config.growth.max_length) {
      item->attempts.clashes_at_length = 0;
    }
  }
  drawing::propose(generator, items, spell);
}

}  // namespace by_hash

const Strategy kHash = {.name = "hash",
                        .on_load = by_hash::on_load,
                        .on_validate = by_hash::on_validate,
                        .propose = by_hash::propose,
                        .has_early_codes = false,
                        .on_create = drawing::on_create,
                        .on_alter = drawing::on_alter,
                        .recount = drawing::recount,
                        .on_import = drawing::on_import,
                        .progress = drawing::progress};

}  // namespace shortcode
