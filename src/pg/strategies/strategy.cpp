#include "pg/strategies/strategy.h"

#include "pg/store/read/survey.h"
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

void require_node_below_nodes(Config& config) {
  const Blocks& blocks = config.blocks;
  if (blocks.node >= 0 && blocks.node < blocks.nodes) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("node must be between 0 and %d, not %d", blocks.nodes - 1, blocks.node),
          errhint("It counts from 0, and stays below nodes."));
}

std::optional<std::string_view> own_spelling(const Generator& generator, std::string_view code,
                                             CodeBuffer& buffer) {
  const auto spelled = generator.config.format.read(code, Encoding::other, buffer);
  return spelled && generator.store.table.is_same_code(*spelled, code) ? spelled : std::nullopt;
}

std::optional<std::string_view> own_symbols(const Generator& generator, std::string_view code,
                                            CodeBuffer& buffer) {
  const Format& format = generator.config.format;
  const auto spelled = own_spelling(generator, code, buffer);
  if (!spelled) return std::nullopt;
  return format.symbols_in(*spelled, buffer).substr(0, format.length_of(code));
}

bool could_generate(const Generator& generator, std::string_view code) {
  const Config& config = generator.config;
  const int length = config.format.length_of(code);
  CodeBuffer buffer;
  return length >= config.growth.min_length && length <= config.growth.max_length &&
         own_spelling(generator, code, buffer);
}

void survey_own_codes(const Generator& generator, CodeVisitor visit) {
  CodeBuffer buffer;
  survey_codes(generator.store.reader, [&](std::string_view stored) {
    if (const auto symbols = own_symbols(generator, stored, buffer)) visit(*symbols);
  });
}

}  // namespace shortcode
