#include "pg/strategies/strategy.h"

#include "pg/store/survey.h"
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
  const Alphabet& alphabet = generator.config.alphabet;
  if (code.empty() || code.size() > buffer.size()) return std::nullopt;
  for (size_t i = 0; i < code.size(); ++i) {
    const int digit = alphabet.digit(code[i]);
    if (digit < 0) return std::nullopt;
    buffer[i] = alphabet.symbol(digit);
    if (generator.store.table.heeds_case && buffer[i] != code[i]) return std::nullopt;
  }
  return std::string_view(buffer.data(), code.size());
}

void survey_own_codes(const Generator& generator, CodeVisitor visit) {
  CodeBuffer buffer;
  survey_codes(generator.store.table, [&](std::string_view stored) {
    if (const auto code = own_spelling(generator, stored, buffer)) visit(*code);
  });
}

}  // namespace shortcode
