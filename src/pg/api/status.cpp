// The view shortcode.status. It locks none of the users' tables, and keeps no lock.
#include "pg/api/status.h"

#include "pg/space/space.h"
#include "pg/strategies/tickets.h"

namespace shortcode {
namespace {

NullableDatum bigint_or_null(std::optional<int64_t> number) {
  return number ? present(Int64GetDatum(*number)) : kNull;
}

std::array<NullableDatum, 7> status_of(const Space& space) {
  const Config& config = space.config;
  const NullableDatum name = config.settings.nullable("name");
  const NullableDatum strategy = config.settings.nullable("strategy");
  if (!can_peek_ticket(config)) return {name, strategy, kNull, kNull, kNull, kNull, kNull};
  const Progress progress = space.strategy().progress(space.generator);
  const double fill =
      static_cast<double>(progress.issued.value_or(0)) / config.growth.count_codes(progress.length);
  return {name,
          strategy,
          present(Int32GetDatum(progress.length)),
          bigint_or_null(progress.issued),
          progress.issued ? present(Float8GetDatum(std::min(fill, 1.0))) : kNull,
          bigint_or_null(progress.until_growth),
          present(Int64GetDatum(progress.codes_in_pool))};
}

}  // namespace

void add_status(const ResultRows& rows, const StoredSpace& stored) {
  const Oid sequence = stored.settings.sequence();
  // Reading the counter needs RowExclusiveLock. It is taken at once, because upgrading a weaker
  // lock could deadlock.
  LockRelationOid(sequence, RowExclusiveLock);
  if (find_code_column(sequence)) {  // unless it was dropped during the wait
    with_scratch_memory(
        [&] { rows.add(status_of(make<Space>(stored.settings, stored.code_column))); });
  }
  UnlockRelationOid(sequence, RowExclusiveLock);
}

SQL_FUNCTION(space_names) {
  const ResultRows rows(fcinfo);
  for_each_readable_space(
      [&](const StoredSpace& stored) { rows.add(std::array{stored.settings.nullable("name")}); },
      Audience::monitors);
  PG_RETURN_VOID();
}

SQL_FUNCTION(status_of) {
  const ResultRows rows(fcinfo);
  if (const auto stored = find_readable_space(view_of(PG_GETARG_DATUM(0)), Audience::monitors))
    add_status(rows, *stored);
  PG_RETURN_VOID();
}

}  // namespace shortcode
