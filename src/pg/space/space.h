// A space: its settings made ready for use, its table, and what this backend remembers of it.
#pragma once

#include "core/growth.h"
#include "core/numbering.h"
#include "core/words.h"
#include "pg/space/layout.h"
#include "pg/space/settings.h"
#include "pg/space/table.h"
#include "pg/support/query.h"

namespace shortcode {

struct Strategy;

// Each shape of INSERT has a slot of its own, from `inserts` on.
enum class QuerySlot : uint8_t {
  resolve,
  one_taken,
  many_taken,
  reuse,
  inserts,
  end = inserts + 64
};

struct Space {
  Settings settings;
  const char* name;
  const char* url_column;  // nullptr if the space holds no URLs
  Oid sequence;
  CodeColumn code_column;

  const Strategy* strategy;
  Alphabet alphabet;
  Growth growth;
  int64_t counted_at;
  std::span<const int64_t> occupied;
  Growth growth_since_count;  // differs from `growth` only while the settings are being changed
  int max_attempts;
  WordList reserved;
  WordList blocked;
  std::span<std::string_view> schemes;
  bool reuse;
  Blocks blocks;
  TimestampTz epoch;
  std::string_view key;

  Table table;  // filled in by whoever locks it

  MemoryContext context;
  bool is_fit_for_writing;
  std::optional<Layout> bare_layout;
  bool has_pooled_codes;
  TimestampTz pool_empty_until;
  std::array<KeptQuery*, static_cast<size_t>(QuerySlot::end)> slotted_queries;
  List* other_queries;
};

// In the current memory context. Refuses settings that make no sense.
Space& make_space(const Settings& settings, CodeColumn code_column);

// The query in that slot, which `write_sql` fills the first time.
KeptQuery& kept_query(Space& space, QuerySlot slot, FunctionRef<const char*()> write_sql);

// For a query whose text varies with the call.
KeptQuery& kept_query(Space& space, const char* sql);

// The code as the space itself would write it, if the column would take that for the same code.
std::optional<std::string_view> own_spelling(const Space& space, std::string_view code,
                                             CodeBuffer& buffer);

}  // namespace shortcode
