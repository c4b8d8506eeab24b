// Finding a space's settings and table by its name, without the cache. The registry is the truth;
// where it has no space of the name, a mirror may stand in.
#pragma once

#include "pg/settings/settings.h"
#include "pg/store/table/column.h"

namespace shortcode {

struct StoredSpace {
  Settings settings;
  CodeColumn code_column;
  enum class Source : uint8_t { registry, mirror, built_in } source = Source::registry;

  // Returns the settings plus target and code_column, which the registry does not store.
  [[nodiscard]] Settings with_place() const;
};

// Nothing for an unknown name, or a space whose table is gone.
std::optional<StoredSpace> try_find_space(std::string_view name);

// Like try_find_space, but raises an error instead of returning nothing.
StoredSpace find_space(std::string_view name);

// Like find_space, but it also calls `check` on the table, and then locks the table as a reader
// does.
StoredSpace lock_space(
    std::string_view name, void (*check)(Oid table) = [](Oid) {});

// Whether an error from opening a space blames the space. A cancel, a timeout, a deadlock or a lack
// of memory says nothing about it.
bool is_fault_of_space(int sqlstate);

// Like try_find_space, but it also gives nothing if the space's claim is broken or contested.
std::optional<StoredSpace> find_space_quietly(std::string_view name);

// A view shows the spaces whose codes the caller may read. Those for monitoring also show every
// space to the members of pg_monitor.
enum class Audience : uint8_t { readers, monitors };
bool is_shown_to(Audience audience, CodeColumn column);

std::optional<StoredSpace> find_readable_space(std::string_view name,
                                               Audience audience = Audience::readers);
void for_each_readable_space(FunctionRef<void(const StoredSpace&)> visit,
                             Audience audience = Audience::readers);

// Visits each name that a space has or that a mirror claims, with the column behind it. A name may
// be visited more than once.
void for_each_claimed_name(FunctionRef<void(std::string_view, CodeColumn)> visit);

// The table whose owner decides where calls go that name no space.
Oid guardian_of_built_in_name();

// The built-in space can be replaced only while its table is empty.
bool is_built_in_table_empty();

// A space follows its table through renames. But an online schema change renames a table to make
// way for a copy, and only the owner knows which of the two is then meant. So a space remembers the
// names that its table has had, in `table_names`, and is displaced if another table takes one.
bool is_displaced(const StoredSpace& stored);
void require_not_displaced(const StoredSpace& stored);

// The hashes, in the syscache RELNAMENSP, of the names that another table could take.
List* hashes_of_former_names(const StoredSpace& stored);

// Adds the table's present name to those that the space remembers.
void remember_table_name(Settings& settings, Oid table);

}  // namespace shortcode
