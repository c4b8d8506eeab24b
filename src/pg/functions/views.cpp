// What the views shortcode.spaces and shortcode.status show. They lock none of the users' tables.
#include "pg/space/cache.h"
#include "pg/space/pool.h"
#include "pg/strategies/strategy.h"
#include "pg/support/memory.h"
#include "pg/support/result_rows.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

void for_each_readable_space(FunctionRef<void(const Space&)> visit) {
  for_each_settings([&](const Settings& settings) {
    const auto column = find_code_column(settings.sequence());
    if (!column || !caller_may(*column, ACL_SELECT)) return;
    with_scratch_memory([&] { visit(make_space(settings, *column)); });
  });
}

NullableDatum bigint_or_null(std::optional<int64_t> number) {
  return number ? present(Int64GetDatum(*number)) : kNull;
}

}  // namespace

SQL_FUNCTION(spaces) {
  const ResultRows rows(fcinfo);
  for_each_readable_space([&](const Space& space) {
    const auto stored = [&](Setting setting) { return present(space.settings[setting]); };
    const CodeColumn code = space.code_column;
    rows.add(std::array{
        stored(Setting::name), present(ObjectIdGetDatum(code.table)),
        present(DirectFunctionCall1(namein,
                                    CStringGetDatum(get_attname(code.table, code.number, false)))),
        space.url_column == nullptr ? kNull : stored(Setting::url_column),
        stored(Setting::strategy), stored(Setting::alphabet), stored(Setting::min_length),
        stored(Setting::max_length), stored(Setting::max_fill), stored(Setting::max_attempts),
        stored(Setting::reserved), stored(Setting::blocked), stored(Setting::schemes),
        present(BoolGetDatum(space.reuse)), stored(Setting::node), stored(Setting::nodes),
        stored(Setting::block_size), stored(Setting::epoch)});
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(status) {
  const ResultRows rows(fcinfo);
  for_each_readable_space([&](const Space& space) {
    LockRelationOid(space.sequence, AccessShareLock);
    if (!find_code_column(space.sequence)) return;  // dropped during the wait
    const Progress progress = space.strategy->progress(space);
    const double fill = static_cast<double>(progress.issued.value_or(0)) /
                        space.growth.count_codes(progress.length);
    const auto count_free = [](Pool& pool) { return pool.count(Pool::State::free); };
    rows.add(std::array{
        present(space.settings[Setting::name]), present(space.settings[Setting::strategy]),
        present(Int32GetDatum(progress.length)), bigint_or_null(progress.issued),
        progress.issued ? present(Float8GetDatum(std::min(fill, 1.0))) : kNull,
        bigint_or_null(progress.until_growth),
        present(Int64GetDatum(space.strategy->uses_pool ? with_pool(space.name, count_free) : 0))});
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(default_reserved) {
  return text_array_of(default_reserved());
}

SQL_FUNCTION(default_blocked) {
  return text_array_of(default_blocked());
}

}  // namespace shortcode
