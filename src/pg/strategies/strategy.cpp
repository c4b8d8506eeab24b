#include "pg/strategies/strategy.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr std::array kStrategies = {&kRandom, &kHash, &kCounter, &kScrambled, &kPool, &kSnowflake};

}  // namespace

const Strategy& strategy_named(std::string_view name) {
  for (const Strategy* strategy : kStrategies) {
    if (name == strategy->name) return *strategy;
  }
  const char* names = nullptr;
  for (const Strategy* strategy : kStrategies) {
    names = names == nullptr ? strategy->name : psprintf("%s, %s", names, strategy->name);
  }
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("unknown strategy \"%s\"", excerpt(name)), errhint("Use one of: %s.", names));
}

}  // namespace shortcode
