#include "pg/strategies/leases.h"

namespace shortcode {

void look_for_pooled_codes(Generator& generator) {
  generator.has_pooled_codes =
      with_pool(generator.config.name, [](Pool& pool) { return !pool.is_unused(); });
}

bool is_in_pool(const Generator& generator, std::string_view code) {
  return generator.has_pooled_codes &&
         with_pool(generator.config.name, [&](Pool& pool) { return pool.holds(code); });
}

bool is_on_lease(const Generator& generator, std::string_view code) {
  return generator.has_pooled_codes &&
         with_pool(generator.config.name, [&](Pool& pool) { return pool.is_leased(code); });
}

void on_alias(const Generator& generator, std::string_view code) {
  if (!generator.has_pooled_codes) return;
  CodeBuffer buffer;
  const std::string_view pooled = own_spelling(generator, code, buffer).value_or(code);
  with_pool(generator.config.name, [&](Pool& pool) { pool.remove(pooled); });
}

void respell_leases(const Generator& generator) {
  with_pool(generator.config.name, [&](Pool& pool) {
    pool.for_each_code([&](std::string_view code) {
      CodeBuffer buffer;
      const auto spelled = own_spelling(generator, code, buffer);
      if (!spelled || *spelled == code) return;
      pool.remove(code);
      pool.enter(*spelled, Pool::State::leased);
    });
  });
}

void forget_pool(std::string_view space) {
  with_pool(space, [](Pool& pool) {
    pool.clear(Pool::State::free);
    pool.clear(Pool::State::leased);
  });
}

}  // namespace shortcode
