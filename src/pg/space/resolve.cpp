#include "pg/space/resolve.h"

#include "pg/store/visibility.h"

namespace shortcode {
namespace {

bool could_be_stored(const Table& table, std::string_view code) {
  // A text column may hold imported codes with any characters.
  if (table.code.type == TEXTOID) return !code.empty() && code.size() <= kMaxCodeLength;
  return !find_code_fault(code);
}

}  // namespace

std::optional<FoundRow> resolve(Space& space, std::string_view typed, bool wants_link) {
  for (std::optional reading = typed; reading;
       reading = next_reading(*reading, database_encoding())) {
    CHECK_FOR_INTERRUPTS();
    if (!could_be_stored(space.table(), *reading)) continue;
    if (const auto found = find_by_code(space.store, {.code = *reading}, wants_link)) return found;
  }
  return std::nullopt;
}

}  // namespace shortcode
