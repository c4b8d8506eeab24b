// The steps of an import once it has a plan: making items from the file's rows, storing them, and
// remarking on them.
#pragma once

#include "pg/import/dates.h"
#include "pg/import/plan.h"
#include "pg/space/space.h"

namespace shortcode {

// Where an item came from.
struct Source {
  int32_t line;
  bool kept_host;         // its code seems to start with a host
  std::string_view host;  // empty if the file does not say
};

struct FileLinks {
  std::span<Item> items;
  std::span<Source> sources;

  [[nodiscard]] const Source& source_of(const Item& item) const {
    return sources[&item - items.data()];
  }
};

// A row that cannot be read gives a refused item, which still has its code. A time with no zone is
// read in the space's, if it has one.
FileLinks read_links(const Plan& plan, const Table& table, const DateReader& dates);

// Leaves every item done. For a dry run, the caller must be inside `rehearse`.
void import_links(Space& space, const FileLinks& links, bool is_dry_run);

// Runs `work` and then undoes it, leaving no trace in any space's table, settings or counter.
void rehearse(FunctionRef<void()> work);

// Tells the user how the file will be read, where that is not obvious.
void announce(const Plan& plan, const Table& table, bool is_dry_run);

// The row's message, or nullptr if there is nothing to say.
const char* remark_on(Space& space, const Item& item, const Source& source);

}  // namespace shortcode
