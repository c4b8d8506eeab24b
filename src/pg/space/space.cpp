#include "pg/space/space.h"

#include "core/url_parts.h"
#include "pg/strategies/strategy.h"
#include "pg/support/input.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kMaxWords = 100'000;
constexpr int kMaxOtherQueries = 64;

void check_range(const char* name, int64_t value, int64_t lowest, int64_t highest) {
  if (value >= lowest && value <= highest) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must be between %lld and %lld, not %lld", name, static_cast<long long>(lowest),
                 static_cast<long long>(highest), static_cast<long long>(value)));
}

// People write routes as "/admin" and schemes as "https://".
std::string_view normalize_word(std::string_view typed) {
  std::string_view word = trim_space(typed, database_encoding());
  while (word.starts_with('/')) word.remove_prefix(1);
  while (word.ends_with('/') || word.ends_with(':')) word.remove_suffix(1);
  const std::span<char> lower = allocate<char>(word.size());
  std::ranges::transform(word, lower.begin(), to_lower);
  return {lower.data(), lower.size()};
}

std::span<std::string_view> read_words(const char* name, Datum datum) {
  ArrayType* array = DatumGetArrayTypeP(datum);
  if (count_elements(array) > kMaxWords) {
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("%s cannot have more than %zu entries", name, kMaxWords));
  }
  const auto words = allocate<std::string_view>(count_elements(array));
  size_t count = 0;
  for_each_text(array, [&](std::optional<std::string_view> typed) {
    const std::string_view word = normalize_word(typed.value_or(""));
    if (word.empty() || word.size() > kMaxCodeLength) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("entry %zu of %s is %s", count + 1, name,
                     word.empty() ? "empty or null" : "longer than any code"));
    }
    words[count++] = word;
  });
  return words;
}

std::span<std::string_view> read_schemes(Datum datum) {
  const auto schemes = read_words("schemes", datum);
  if (schemes.empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("schemes must not be empty"));
  }
  for (const std::string_view scheme : schemes) {
    if (is_scheme(scheme)) continue;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("\"%s\" in schemes is not a URL scheme", excerpt(scheme)),
            errhint("List each one apart, as in '{https,mailto}'."));
  }
  return schemes;
}

Growth read_growth(const Settings& settings, const Alphabet& alphabet) {
  const Growth growth{alphabet.size(), DatumGetInt32(settings[Setting::min_length]),
                      DatumGetInt32(settings[Setting::max_length]),
                      DatumGetFloat8(settings[Setting::max_fill])};
  check_length("min_length", growth.min_length);
  check_length("max_length", growth.max_length);
  if (growth.min_length > growth.max_length) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("min_length %d is above max_length %d", growth.min_length, growth.max_length));
  }
  check_max_fill(growth.max_fill);
  return growth;
}

std::span<const int64_t> read_occupied(Datum datum) {
  ArrayType* array = DatumGetArrayTypeP(datum);
  if (ARR_HASNULL(array)) return {};
  return {reinterpret_cast<const int64_t*>(ARR_DATA_PTR(array)), count_elements(array)};
}

Blocks read_blocks(const Settings& settings, const Strategy& strategy) {
  const Blocks blocks{DatumGetInt32(settings[Setting::node]),
                      DatumGetInt32(settings[Setting::nodes]),
                      DatumGetInt64(settings[Setting::block_size])};
  check_range("nodes", blocks.nodes, 1, INT32_MAX);
  check_range("block_size", blocks.block_size, 1, INT64_MAX);
  const int32_t nodes = strategy.fixed_nodes > 0 ? strategy.fixed_nodes : blocks.nodes;
  if (blocks.node < 0 || blocks.node >= nodes) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("node must be between 0 and %d, not %d", nodes - 1, blocks.node),
            strategy.fixed_nodes > 0 ? 0 : errhint("It counts from 0, and stays below nodes."));
  }
  return blocks;
}

KeptQuery& make_query(const Space& space, const char* sql) {
  // With the code in hand, the planner leaves the other partitions alone.
  return *new (palloc(sizeof(KeptQuery))) KeptQuery(sql, !space.table.is_partitioned);
}

}  // namespace

Space& make_space(const Settings& settings, CodeColumn code_column) {
  Space& space = allocate<Space>(1).front();
  space.context = CurrentMemoryContext;
  space.settings = settings;
  space.name = TextDatumGetCString(settings[Setting::name]);
  if (settings[Setting::url_column] != 0) {
    space.url_column = NameStr(*DatumGetName(settings[Setting::url_column]));
  }
  space.sequence = settings.sequence();
  space.code_column = code_column;

  space.strategy = &strategy_named(view_of(settings[Setting::strategy]));
  space.alphabet = parse_alphabet(view_of(settings[Setting::alphabet]));
  space.growth = read_growth(settings, space.alphabet);
  space.growth.max_length = std::min(space.growth.max_length, length_limit_of(code_column));
  space.growth_since_count = space.growth;
  space.counted_at = std::max<int64_t>(DatumGetInt64(settings[Setting::counted_at]), 0);
  space.occupied = read_occupied(settings[Setting::occupied]);
  space.max_attempts = DatumGetInt32(settings[Setting::max_attempts]);
  check_range("max_attempts", space.max_attempts, 1, 1'000'000);
  space.reserved = WordList(read_words("reserved", settings[Setting::reserved]));
  space.blocked = WordList(read_words("blocked", settings[Setting::blocked]));
  space.schemes = read_schemes(settings[Setting::schemes]);
  space.reuse = DatumGetBool(settings[Setting::reuse]) || space.strategy->needs_url;
  space.blocks = read_blocks(settings, *space.strategy);
  space.epoch = DatumGetTimestampTz(settings[Setting::epoch]);
  if (TIMESTAMP_NOT_FINITE(space.epoch)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("epoch must be finite"));
  }
  space.key = view_of(settings[Setting::key]);
  check_key(space.key);
  return space;
}

KeptQuery& kept_query(Space& space, QuerySlot slot, FunctionRef<const char*()> write_sql) {
  KeptQuery*& query = space.slotted_queries[static_cast<size_t>(slot)];
  if (query == nullptr) {
    const char* sql = write_sql();
    MemoryContext caller = MemoryContextSwitchTo(space.context);
    query = &make_query(space, sql);
    MemoryContextSwitchTo(caller);
  }
  return *query;
}

KeptQuery& kept_query(Space& space, const char* sql) {
  for (int i = 0; i < list_length(space.other_queries); ++i) {
    auto* query = static_cast<KeptQuery*>(list_nth(space.other_queries, i));
    if (query->sql() == sql) return *query;
  }
  if (list_length(space.other_queries) >= kMaxOtherQueries) return make_query(space, sql);

  MemoryContext caller = MemoryContextSwitchTo(space.context);
  KeptQuery& query = make_query(space, sql);
  space.other_queries = lappend(space.other_queries, &query);
  MemoryContextSwitchTo(caller);
  return query;
}

std::optional<std::string_view> own_spelling(const Space& space, std::string_view code,
                                             CodeBuffer& buffer) {
  if (code.empty() || code.size() > buffer.size()) return std::nullopt;
  for (size_t i = 0; i < code.size(); ++i) {
    const int digit = space.alphabet.digit(code[i]);
    if (digit < 0) return std::nullopt;
    buffer[i] = space.alphabet.symbol(digit);
    if (space.table.heeds_case && buffer[i] != code[i]) return std::nullopt;
  }
  return std::string_view(buffer.data(), code.size());
}

}  // namespace shortcode
